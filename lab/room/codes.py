"""A room's two names: the key that controls it, and the code that joins it."""

import hashlib
import re
import secrets

#: No vowels, so that no code spells a word; and no digits, so that a phone needs one keyboard.
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
LENGTH = 6
KEY = re.compile("[0-9a-f]{32}")
#: Some milliseconds for one key, and days to find another key with a given code.
STRETCH = 50_000


def new_secret() -> str:
    return secrets.token_hex(16)


def code_of(key: str) -> str:
    """A restarted server knows no rooms, and can still tell who may open one under this code."""
    number = int.from_bytes(hashlib.pbkdf2_hmac("sha256", key.encode(), b"room", STRETCH))
    return "".join(LETTERS[number // len(LETTERS) ** at % len(LETTERS)] for at in range(LENGTH))


def seat_of(device: str, code: str) -> str:
    """What a room, and its teacher's browser, know a device by. No two rooms share it."""
    return hashlib.sha256(f"{code} {device}".encode()).hexdigest()[:10]


def tidied(typed: str) -> str:
    """As it is read off a screen: in any case, and with any spaces or hyphens."""
    return re.sub("[^A-Z0-9]", "", typed[:100].upper())[: 2 * LENGTH]

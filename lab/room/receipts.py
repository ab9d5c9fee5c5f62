"""Signed receipts, with which a device restores its counted answers after a server restart.

The signature proves that the room accepted the answer while its round was open, so a receipt is
valid after the reveal and after the class has ended, and cannot be used to change an answer.
"""

import hmac
import json
from collections.abc import Mapping
from contextlib import suppress

from lab.room import records
from lab.room.room import MOST_ROUNDS, Room
from lab.room.rounds import Entry

SIGNATURE_LENGTH = 24
#: A line with three full-precision numbers needs about 110 characters.
MAX_RECEIPT_LENGTH = 200


def _sign_payload(room: Room, participant_id: str, round_id: str, payload: str) -> str:
    digest = hmac.digest(
        room.key.encode(), f"{participant_id} {round_id} {payload}".encode(), "sha256"
    )
    return digest.hex()[:SIGNATURE_LENGTH] + payload


def add_receipt(
    receipts: Mapping[str, object], room: Room, participant_id: str, round_id: str, entry: Entry
) -> dict[str, object]:
    """Return `receipts`, keyed by round id, with one for `entry`, capped at `MOST_ROUNDS`."""
    receipt = _sign_payload(
        room, participant_id, round_id, json.dumps(entry, separators=(",", ":"))
    )
    others = [item for item in receipts.items() if item[0] != round_id]
    return dict([*others, (round_id, receipt)][-MOST_ROUNDS:])


def redeem_receipts(receipts: Mapping[str, object], room: Room, participant_id: str) -> bool:
    """Restore each validly signed answer that `room` lacks, and return whether there was one."""
    changed = False
    for asked in room.rounds:
        receipt = receipts.get(asked.id)
        if not isinstance(receipt, str) or len(receipt) > MAX_RECEIPT_LENGTH:
            continue
        payload = receipt[SIGNATURE_LENGTH:]
        with suppress(*records.DAMAGE):
            if hmac.compare_digest(receipt, _sign_payload(room, participant_id, asked.id, payload)):
                entry = records.parse_entry(json.loads(payload), asked)
                changed |= room.restore_entry(participant_id, asked, entry)
    return changed

"""A document packed into text that fits in a URL. zlib's checksum shows a cut or a change."""

import base64
import hashlib
import json
import re
import zlib
from typing import Any

from lab.datasets.dataset import Dataset
from lab.runs.desk import Desk
from lab.saving import document, words
from lab.saving.versions import Json

#: Common proxies refuse a request line over 8 KB.
MAX_LINK = 6_000
#: Far more than an honest link unpacks to, and small enough to refuse at once.
MAX_UNPACKED = 2_000_000
#: In an address, for what the browser tab keeps. A desk adds the names of its data and its work.
IN_TAB = "tab"
TAB_NAME = re.compile(rf"{IN_TAB}(-[0-9a-f]{{16}}-[0-9a-f]{{12}})?")


def pack(value: Json) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def unpack(
    packed: object,
    most: int = MAX_UNPACKED,
    limits: document.JsonLimits = document.DOCUMENT_LIMITS,
) -> Any:
    if not isinstance(packed, str) or len(packed) > most:
        raise ValueError(words.DAMAGED)
    unzip = zlib.decompressobj()
    try:
        zipped = base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)
        content = unzip.decompress(zipped, most)
    except ValueError, zlib.error:
        raise ValueError(words.DAMAGED) from None
    if len(content) >= most:
        raise ValueError(words.SWOLLEN)
    if not unzip.eof or unzip.unused_data:
        raise ValueError(words.DAMAGED)
    return document.parse(content, limits)


def to_token(desk: Desk) -> str | None:
    """The desk as a link's `s` parameter, or None if it is too large for a link."""
    if desk.experiment.data.key is None and desk.experiment.data.xs.size > MAX_LINK:
        return None
    token = pack(document.to_json(desk))
    return token if len(token) <= MAX_LINK else None


def fitting(token: str) -> str:
    if len(token) > MAX_LINK:
        raise ValueError(words.TOO_LONG.format(most=MAX_LINK))
    return token


def from_token(token: str) -> Desk:
    return document.from_json(unpack(fitting(token)))


def tab_name(desk: Desk) -> str:
    """The `s` parameter of a desk that the tab keeps. It tells desks apart, and gives none away."""
    data, work = desk.experiment.data.fingerprint, json.dumps(document.work_to_json(desk))
    return f"{IN_TAB}-{data}-{hashlib.sha256((data + work).encode()).hexdigest()[:12]}"


def in_tab(token: object) -> bool:
    return isinstance(token, str) and TAB_NAME.fullmatch(token) is not None


def names_data(name: str, data: Dataset) -> bool:
    return name.startswith(f"{IN_TAB}-{data.fingerprint}-")


def from_parts(data: object, work: object) -> Desk:
    """A desk from the two parts that a tab keeps, packed. The data may be unpacked already."""
    rest = unpack(work)
    if not isinstance(rest, dict):
        raise ValueError(words.DAMAGED)
    if isinstance(data, Dataset):
        return document.from_json(rest, data)
    return document.from_json({**rest, "data": unpack(data, document.MAX_FILE_BYTES)})

"""Builders of submission files and zip archives."""

import io
import json
import zipfile

from lab.homework import hand_in
from lab.homework.hand_in import HandIn
from tests.helpers.challenges import SOLUTION


def make_submission(name: str = "student 1", code: str = SOLUTION, **changes: object) -> bytes:
    return json.dumps(hand_in.to_json(HandIn(name, code, {}, [])) | changes).encode()


def make_zip(files: dict[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()

"""Finding the submissions in a folder, an upload or a zip. Nothing is unpacked to disk."""

import io
import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import chardet

from lab.challenges.notebook import MAX_NOTEBOOK_BYTES, NOTEBOOK_SUFFIX, extract_notebook_source
from lab.challenges.source import MAX_SOURCE
from lab.homework import hand_in, students, words
from lab.homework.hand_in import MAX_NAME, one_line
from lab.homework.students import Submission

MOST_SUBMISSIONS = 1_000
#: Files of any kind, in all the folders and archives.
MOST_FILES = 20_000
#: A zip's list of files is read whole. An entry in it takes at least 46 bytes.
MAX_LISTING = 5_000_000
#: Of one zip inside another, and of all that is unpacked.
MAX_INNER_ZIP, MAX_UNPACKED = 20_000_000, 100_000_000
#: Characters that one visitor's uploads may add up to: more than the most and longest files have.
MAX_HELD = 30_000_000
#: A platform's zip may hold a student's zip.
DEEPEST = 2
MAX_PATH = 250
UTF8_NAME_FLAG = 0x800
#: Some editors and mail programs add .txt.
CODE, HAND_IN = (".py", ".py.txt"), (".json", ".json.txt")
#: Folders that tools leave behind. Those that begin with a dot are passed over too.
CLUTTER = ("__MACOSX", "__pycache__", "venv", "env", "site-packages", "node_modules")
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")

#: A file's path in the bundle, and how to open it.
Entry = tuple[str, Callable[[], IO[bytes]]]


class Bundle(NamedTuple):
    submissions: list[Submission]
    #: Files that have no row, so that a student who sent only one of those is not overlooked.
    others: list[str]

    @property
    def file_count(self) -> int:
        return len(self.submissions) + len(self.others)

    def plus(self, more: Bundle) -> Bundle:
        """With those that it does not have already, or a ValueError if that makes too many."""
        known = {(one.file, one.code, repr(one.work)) for one in self.submissions}
        new = [s for s in more.submissions if (s.file, s.code, repr(s.work)) not in known]
        if len(self.submissions + new) > MOST_SUBMISSIONS:
            raise LimitError(words.TOO_MANY_SUBMISSIONS.format(most=MOST_SUBMISSIONS))
        if sum(len(repr(s.work or s.code)) for s in self.submissions + new) > MAX_HELD:
            raise LimitError(words.TOO_MUCH_HELD.format(megabytes=MAX_HELD // 10**6))
        return Bundle(self.submissions + new, sorted({*self.others, *more.others})[:MOST_FILES])


class LimitError(ValueError):
    """Of the whole bundle, and not of one file in it."""


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or (name.startswith(".") and name not in (".", ".."))


def _decode_name(member: zipfile.ZipInfo) -> str:
    """Return the name of `member`. macOS writes UTF-8 without the flag, which means cp437."""
    if not member.flag_bits & UTF8_NAME_FLAG:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _normalize_path(path: str) -> str:
    """Compose accents, and shorten `path` in the middle: its start names the student."""
    if len(path) > MAX_PATH:
        path = f"{path[: MAX_PATH - MAX_NAME - 1]}…{path[-MAX_NAME:]}"
    return one_line(unicodedata.normalize("NFC", path), MAX_PATH)


class _Reader:
    def __init__(self) -> None:
        self.found = Bundle([], [])
        #: One skipped path for each platform student, who gets a row even with no other file.
        self.skipped_paths: dict[str, str] = {}
        self._files = self._bytes = 0

    def _read(self, opened: Callable[[], IO[bytes]], most: int) -> bytes:
        """A zip's stated sizes can lie, so only what comes out is counted."""
        with opened() as file:
            content = file.read(most + 1)
        self._bytes += len(content)
        if self._bytes > MAX_UNPACKED:
            raise LimitError(words.UNPACKS_TOO_FAR.format(megabytes=MAX_UNPACKED // 10**6))
        if len(content) > most:
            raise ValueError(words.TOO_LARGE.format(kilobytes=most // 1000))
        return content

    def _submission(self, path: str, opened: Callable[[], IO[bytes]]) -> Submission:
        if path.lower().endswith(HAND_IN):
            work = hand_in.read(self._read(opened, hand_in.MAX_BYTES))
            return Submission(path, work.name, work.code, work)
        if path.lower().endswith(NOTEBOOK_SUFFIX):
            code = extract_notebook_source(self._read(opened, MAX_NOTEBOOK_BYTES))
            if len(code) > 4 * MAX_SOURCE:
                raise ValueError(words.CODE_TOO_LONG.format(most=MAX_SOURCE))
            return Submission(path, code=code)
        content = self._read(opened, 4 * MAX_SOURCE)
        encoding = chardet.detect(content, include_encodings=ENCODINGS)["encoding"]
        return Submission(path, code=content.decode(encoding or "utf-8", "replace"))

    def unzip(self, file: IO[bytes], prefix: str, depth: int) -> None:
        if _listing_size(file) > MAX_LISTING:
            raise LimitError(words.TOO_MANY_FILES.format(most=MOST_FILES))
        with zipfile.ZipFile(file) as archive:
            members = (member for member in archive.infolist() if not member.is_dir())
            self.take(
                ((prefix + _decode_name(m), partial(_member, archive, m)) for m in members), depth
            )

    def _take_one(self, path: str, opened: Callable[[], IO[bytes]], depth: int) -> None:
        if path.lower().endswith((*CODE, *HAND_IN, NOTEBOOK_SUFFIX)):
            self.found.submissions.append(self._submission(path, opened))
        elif not path.lower().endswith(".zip"):
            self.found.others.append(path)
        elif depth >= DEEPEST:
            raise ValueError(words.TOO_DEEP)
        else:
            file_count = self.found.file_count
            self.unzip(io.BytesIO(self._read(opened, MAX_INNER_ZIP)), f"{path}/", depth + 1)
            if self.found.file_count == file_count:  # An empty zip still names a student.
                self.found.others.append(path)

    def take(self, entries: Iterable[Entry], depth: int) -> None:
        for given, opened in entries:
            self._files += 1
            if self._files > MOST_FILES:
                raise LimitError(words.TOO_MANY_FILES.format(most=MOST_FILES))
            parts = given.replace("\\", "/").split("/")
            path = _normalize_path("/".join(parts))
            if any(map(_is_clutter, parts)):
                student = students.find_platform_student(path)
                # macOS adds "._" copies of names, which would read as further students.
                if student and "/._" not in f"/{path}":
                    self.skipped_paths[student.key] = path
                continue
            try:
                self._take_one(path, opened, depth)
            except LimitError:
                raise
            except Exception as error:  # zipfile has a dozen ways to say that a file is damaged.
                self.found.submissions.append(Submission(path, problem=_reason(error)))
            if len(self.found.submissions) > MOST_SUBMISSIONS:
                raise LimitError(words.TOO_MANY_SUBMISSIONS.format(most=MOST_SUBMISSIONS))


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return words.CANNOT_OPEN.format(reason=error.strerror)
    return str(error) if type(error) is ValueError else words.DAMAGED_ZIP


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise ValueError(words.ENCRYPTED)
    # zipfile unpacks the other methods a block at a time, however large the block turns out.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(words.ODD_COMPRESSION)
    return archive.open(member)


def _listing_size(file: IO[bytes]) -> int:
    """As the record at a zip's end states it. zipfile reads no more than that."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 66_000))
    tail = file.read()
    wide, at = tail.rfind(b"PK\x06\x06"), tail.rfind(b"PK\x05\x06")
    field = tail[wide + 40 : wide + 48] if at - wide == 76 else tail[at + 12 : at + 16]
    return int.from_bytes(field, "little") if at >= 0 else 0


def _finished(reader: _Reader) -> Bundle:
    submissions, others = reader.found
    if not submissions:
        raise ValueError(words.NOTHING_FOUND)
    submissions, others = students.sort_out(submissions, others, [*reader.skipped_paths.values()])
    return Bundle(sorted(submissions, key=lambda s: s.file.casefold()), sorted(others))


def from_files(files: list[Entry]) -> Bundle:
    """Or a ValueError. A zip that comes alone is the bundle itself."""
    reader = _Reader()
    if len(files) > 1 or not files[0][0].lower().endswith(".zip"):
        reader.take(files, 0)
        return _finished(reader)
    try:
        with files[0][1]() as file:
            reader.unzip(file, "", 1)
    except LimitError:
        raise
    except Exception as error:
        raise ValueError(_reason(error)) from None
    return _finished(reader)


def _walk(top: Path) -> Iterator[Entry]:
    """Links are not followed: one could lead to any file of the teacher's."""

    def opened(path: Path) -> IO[bytes]:
        if path.is_symlink() or not path.is_file():
            raise ValueError(words.LINK)
        return path.open("rb")

    def fail(error: OSError) -> None:
        raise ValueError(words.CANNOT_LIST.format(folder=error.filename, reason=error.strerror))

    for folder, inner, names in os.walk(top, onerror=fail):
        names += filter(_is_clutter, inner)  # Listed for their student's sake, but never entered.
        inner[:] = sorted(name for name in inner if not _is_clutter(name))
        for path in (Path(folder, name) for name in sorted(names)):
            yield path.relative_to(top).as_posix(), partial(opened, path)


def from_path(path: Path) -> Bundle:
    """A folder, a zip or one submission; or a ValueError."""
    if not path.exists():
        raise ValueError(words.NO_SUCH_PATH)
    if not path.is_dir():
        return from_files([(path.name, lambda: path.open("rb"))])
    reader = _Reader()
    reader.take(_walk(path), 0)
    return _finished(reader)

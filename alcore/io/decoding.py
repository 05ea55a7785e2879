"""Bytes become text: unpacking, and finding the encoding."""

import codecs
import gzip
import io
import re
import zlib
from contextlib import suppress

from alcore.errors import InputError
from alcore.io.limits import check_bytes

_BLOCK = 2**20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it begins with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
NOT_A_TABLE = "This file is not a table that can be read. Save it as CSV, xlsx, Parquet or JSON Lines."


def gunzip(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            # Measuring first means that an oversized file is never held in memory.
            while file.read(_BLOCK):
                check_bytes(file.tell())
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Pack or download it again.") from error


def open_text(data: bytes, encoding: str) -> io.TextIOWrapper:
    """The text with its line ends as they are, and without a byte-order mark."""
    utf8 = codecs.lookup(encoding).name == "utf-8"
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig" if utf8 else encoding, newline="")


def resolve_encoding(data: bytes, encoding: str | None, notes: list[str]) -> str:
    """The encoding given, or else a guess. Either way, all of `data` is known to decode."""
    chosen = encoding or _guess(data)
    try:
        line = _first_bad_line(data, chosen)
    except LookupError as error:
        raise InputError(f'"{chosen}" is not a text encoding. Try utf-8, cp1252 or utf-16.') from error
    if line:
        raise InputError(
            f"Line {line} is not valid {chosen} text. Choose the file's encoding, or save it again as UTF-8."
        )
    if not encoding:
        doubt = " If letters look wrong, choose another encoding." if chosen == "cp1252" else ""
        notes.append(f"The text was read as {chosen}.{doubt}")
    return chosen


def _guess(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    head = data[:65536]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x19]", head))
    if controls > max(1, len(head) / 25) or head.startswith((b"%PDF", b"\x89PNG", b"\xd0\xcf\x11\xe0")):
        raise InputError(NOT_A_TABLE)
    if not (line := _first_bad_line(data, "utf-8")):
        return "utf-8"
    start = next(re.finditer(rb"[\x80-\xff]", data)).start()
    sample = data[start : start + _BLOCK]
    text = sample.decode("utf-8", "replace")
    if len(re.findall("[^\x00-\x7f]", text)) > 2 * text.count("\ufffd"):
        return "utf-8"  # with a damaged line, which is better reported than every accent garbled
    # Western languages have an accent here and there; other scripts have nothing else.
    if sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample))) > len(re.findall(rb"[\x80-\xff]", sample)) / 2:
        raise InputError(
            f"Line {line} is neither UTF-8 nor Western European text. Choose the file's encoding, "
            "such as cp1251, gb18030 or cp932, or save it again as UTF-8."
        )
    return "cp1252"


def _first_bad_line(data: bytes, encoding: str) -> int | None:
    text = open_text(data, encoding)
    try:
        while text.read(_BLOCK):
            pass
    except UnicodeError:
        # Decoding runs ahead of reading, so the place is found in a second, lenient pass.
        text = open_text(data, encoding)
        text.reconfigure(errors="replace")
        with suppress(UnicodeError):
            return next((number for number, line in enumerate(text, 1) if "\ufffd" in line), 1)
        return 1
    return None

"""Bytes become text: unpacking, and finding the encoding."""

import codecs
import gzip
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import filterfalse, islice
from typing import Any

import pyarrow as pa

from active_labeller.tables.context import ReadContext, Routine
from active_labeller.tables.limits import check_bytes
from active_labeller.tables.quoting import count_lines
from active_labeller.wording import listed
from alcore.errors import InputError

NOT_A_TABLE = "This file is not a table that can be read. Save it as CSV, xlsx, Parquet or JSON."
# Only the usual encodings. Given all that it knows, chardet often picks a rare one for a small file.
ENCODINGS = {
    **{"utf-8": "Unicode", "utf-16": "Unicode", "cp1252": "Western European", "cp1250": "Central European"},
    **{"cp1251": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic"},
    **{"cp1257": "Baltic", "cp874": "Thai", "cp932": "Japanese", "euc_jis_2004": "Japanese", "cp949": "Korean"},
    **{"gb18030": "Simplified Chinese", "big5hkscs": "Traditional Chinese", "mac_roman": "Mac Western"},
    **{"cp850": "DOS Western", "iso8859-2": "Central European", "koi8-r": "Cyrillic", "cp866": "DOS Cyrillic"},
}
_UNICODE = ["ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
ABOUT = r"(?i)(readme|licen[cs]e)[^/.]*(\.txt)?$|\.(pdf|md|rst|html)$"
WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml", "mimetype"}
_SAMPLE = 200_000
_HEAD_START = 0.025  # a lone £ or é fits many encodings, and cp1252 is much the commonest
_FAINT, _WEAK = 0.005, 0.1  # as chardet's confidence, which is about 0.2 for a page of ordinary text


def unpack(data: bytes, notes: list[str]) -> bytes:
    """The file inside a gzip or zip archive, with its size checked first. Any other data comes back unchanged."""
    try:
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as file:
                while file.read(2**20):
                    check_bytes(file.tell())
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The gzip file is damaged or cut short. Pack or download it again.") from error
    try:
        return _unzip(zipfile.ZipFile(io.BytesIO(data)), notes) or data if data.startswith(b"PK\x03\x04") else data
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile has a different one for each kind of damage
        raise InputError("The zip archive or workbook is damaged or cut short. Save it again.") from error


def _unzip(archive: zipfile.ZipFile, notes: list[str]) -> bytes | None:
    if WORKBOOK_PARTS & set(archive.namelist()):
        return None
    files = [name for name in archive.namelist() if not re.search(r"(^|/)(\.|__MACOSX/)|/$", name)]
    tables = [name for name in files if not re.search(ABOUT, name)] or files
    if len(tables) != 1:
        raise InputError(f"The zip archive holds {len(files)} files ({listed(files, 5)}). Unpack it, and choose one.")
    member = archive.getinfo(tables[0])
    check_bytes(member.file_size)
    # The other methods cannot be stopped at the size that the archive states.
    if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip archive has a password, or is packed in an unusual way. Unpack it first.")
    notes.append(f'"{member.filename}" was read from the zip archive.')
    return archive.open(member).read(member.file_size + 1) or b"\n"


def open_text(data: bytes, encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def to_utf8(data: bytes, context: ReadContext) -> bytes:
    """The text in UTF-8, from the encoding given or else a guess."""
    chosen = context.options["encoding"] = context.encoding or _guess(data, context.doubts)
    try:
        if chosen not in ("utf-8", "utf-8-sig") or not _is_utf8(data):
            data = data.decode(chosen).encode()
    except LookupError as error:
        raise InputError(f'"{chosen}" is not a text encoding. Try utf-8, cp1252 or utf-16.') from error
    except UnicodeDecodeError as error:
        line = count_lines(error.object[: error.start].decode(chosen, "replace").encode() + b"?")
        raise InputError(
            f"Line {line} is not valid {chosen} text. Choose the file's encoding, or save it again as UTF-8."
        ) from error
    if not context.encoding:
        note = f"The file's letters were read as {_in_words(chosen)}."
        doubt = "If accents or other letters look wrong, choose another encoding."
        context.notes.append(Routine(note) if chosen.startswith("utf") else f"{note} {doubt}")
    return data


def _in_words(encoding: str) -> str:
    """
    >>> _in_words("cp1252"), _in_words("utf-8-sig")
    ('Western European text (encoding cp1252)', 'Unicode text (encoding utf-8-sig)')
    """
    known = {codecs.lookup(name).name: script for name, script in ENCODINGS.items()}
    script = "Unicode" if encoding.startswith("utf") else known.get(encoding, "plain")
    return f"{script} text (encoding {encoding})"


def _is_utf8(data: bytes) -> bool:
    """Uses Arrow, which needs no copy. Decoding in Python could take four times the file's size in memory."""
    offsets = pa.py_buffer(struct.pack("2q", 0, len(data)))
    with suppress(pa.ArrowInvalid):
        pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(data)]).validate(full=True)
        return True
    return False


def _guess(data: bytes, doubts: dict[str, str]) -> str:
    import chardet

    sample = data[:_SAMPLE]
    # chardet reads a limited sample, so give it the cells with non-ASCII letters, wherever they are in the file.
    if not data.isascii() and b"\0" not in sample:
        lines = islice(filterfalse(str.isascii, open_text(data, "latin-1")), 1000)
        cells = filterfalse(str.isascii, re.split(r'[,;"\t\r\n]', "".join(lines)))
        sample = "\n".join([*dict.fromkeys(cells), ""]).encode("latin-1")
    sample = sample if b"\0" in sample else sample.translate(None, b"\x1a\x1b")  # DOS's last byte, and colour codes
    offered = [*ENCODINGS, *_UNICODE]
    found = chardet.detect_all(sample, True, max_bytes=_SAMPLE, include_encodings=offered, compat_names=False)
    best = max(found, key=lambda one: one["confidence"] + _HEAD_START * (one["encoding"] == "cp1252"))
    if not best["encoding"]:
        raise InputError(f"{NOT_A_TABLE} If it is text after all, choose its encoding.")
    chosen, unicode = codecs.lookup(best["encoding"]).name.replace("ascii", "utf-8"), sample.decode(errors="replace")
    # One letter cut in half makes chardet rule UTF-8 out, which would garble all the others.
    if not chosen.startswith("utf") and len(re.findall(r"[^\0-\x7f\ufffd]", unicode)) > 2 * unicode.count("\ufffd"):
        return "utf-8"
    if not chosen.startswith("utf") and (odd := _doubtful_cells(sample, chosen, best["confidence"], found[0])):
        shown = ", ".join(f'"{cell}"' for cell in odd[:3])
        doubts[
            f"It is unclear how this file stores its letters. Read as {_in_words(chosen)}, it holds {shown}. "
            "If that looks wrong, choose another encoding, or save the file as UTF-8."
        ] = "encoding"
    return chosen


def _doubtful_cells(sample: bytes, chosen: str, confidence: float, favourite: Mapping[str, Any]) -> list[str]:
    """Cells whose letters may be wrong, because chardet is unsure or another likely encoding reads them differently."""
    cells = set(sample.decode(chosen, "replace").splitlines())
    rival = "cp1252" if chosen != "cp1252" and confidence < _WEAK else chosen
    if favourite["confidence"] > confidence + _FAINT:
        rival = favourite["encoding"]
    if confidence >= _FAINT:
        cells -= set(sample.decode(rival or chosen, "replace").splitlines())
    return sorted(
        cell[:40] for cell in cells if re.search(r"[^\W\0-\x7f]" if chosen == "cp1252" else r"[^\0-\x7f]", cell)
    )

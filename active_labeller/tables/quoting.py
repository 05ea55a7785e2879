"""Checks a file's quotes before Arrow parses it, because Arrow silently drops a misplaced one."""

import re
from collections.abc import Iterator

import numpy as np

from active_labeller.tables.context import ReadContext
from active_labeller.wording import counted
from alcore.errors import InputError

QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_BLOCK = 2**17


def settle_quotes(data: bytes, mark: str, separator: str, first_line: int, context: ReadContext) -> tuple[bytes, bool]:
    """Text that Arrow splits at `mark` without changing a cell, and whether quotes enclose cells in it."""
    quotes, ends = context.quotes is not False, rf"\x{ord(mark):02x}\r\n"
    if separator.endswith(" "):
        kept = f"({QUOTED})?" if quotes else "()"
        data = re.sub(rf"(?<![^{ends}])(?=[ \x22]) *+{kept}".encode(), rb"\1", data)
    if not quotes or b'"' not in data or _well_placed(data, mark):
        return data, quotes
    strays: list[int] = []

    def mend(found: re.Match[bytes]) -> bytes:
        if found[1] or found[2]:
            return found[1] or found[2]
        # Tab-separated and plain text files are often written with no thought of quoting.
        if found[0].count(b'"') % 2 or (context.quotes is None and separator in ("\t", "")):
            raise InputError(
                f"A quote in the row at line {line_at(found.start())} is not closed at the end of its cell. "
                'Close it in the file and double any quote inside the cell (""), or read quotes as ordinary text.'
            )
        strays.append(found.start())
        return b'"' + found[0].replace(b'"', b'""') + b'"'

    def line_at(place: int) -> int:
        return first_line - 1 + count_lines(data[: place + 1])

    padding = "[" + " \t".replace(mark, "") + "]*+"
    sound = rf'(?:[^"]++|(?<=[^{ends}])"|{QUOTED}(?![^{ends}]))++'
    try:
        mended = re.sub(rf'({sound})|({QUOTED}){padding}(?![^{ends}])|"[^{ends}]*+'.encode(), mend, data)
    except InputError as error:
        if context.quotes or separator not in ("\t", ""):
            raise
        context.notes.append(f"{str(error).partition('.')[0]}, so all quotes were read as ordinary characters.")
        return data, False
    if len(mended) < len(data) and not strays:
        context.notes.append("Spaces between a closing quote and the end of its cell were left out.")
    if strays and context.quotes is None:
        context.doubts[
            f"A cell in line {line_at(strays[0])} goes on after its closing quote, so its quotes were kept as text "
            f"({counted(len(strays), 'such cell')} in all). Check that row. If this file never puts quotes around its "
            "cells, choose to read quotes as ordinary text."
        ] = "quotes"
    return mended, True


def _blocks(data: bytes) -> Iterator[np.ndarray]:
    """The bytes in blocks that fit the processor's cache, each with its neighbour byte at either end."""
    for start in range(0, len(data), _BLOCK):
        before, after = b"" if start else b"\n", b"" if start + _BLOCK < len(data) else b"\n"
        yield np.frombuffer(before + data[max(start - 1, 0) : start + _BLOCK + 1] + after, np.uint8)


def count_lines(data: bytes) -> int:
    ends = sum(int(np.count_nonzero(block[1:-1] == 10)) for block in _blocks(data))
    if b"\r" in data:
        ends += sum(int(np.count_nonzero((block[1:-1] == 13) & (block[2:] != 10))) for block in _blocks(data))
    return ends + (data[-1:] not in b"\n")


def _well_placed(data: bytes, mark: str) -> bool:
    """Whether every quote opens or closes a cell, or is one of a doubled pair inside it."""
    edge, inside = np.isin(np.arange(256), list(f'{mark}"\r\n'.encode())), 0
    for block in _blocks(data):
        places = np.flatnonzero(block[1:-1] == 34)
        if not (
            edge.take(block.take(places[inside::2])).all() and edge.take(block[2:].take(places[1 - inside :: 2])).all()
        ):
            return False
        inside = (inside + len(places)) % 2
    return not inside

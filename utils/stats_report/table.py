"""Reads the table that `aco-run --emit=stats` prints."""

import csv
import io
import sys
from dataclasses import dataclass
from pathlib import Path

IDENTITY = ("file", "gfx", "shader")
STAGES = ("sw", "hw")
# These numbers describe a shader, and have no better or worse.
DESCRIPTIVE = ("Wave size", "Hash")


class TableError(Exception):
    """The message starts with the place."""


@dataclass(frozen=True)
class Row:
    line: int
    labels: dict[str, str]
    values: dict[str, int]


@dataclass(frozen=True)
class Table:
    name: str
    metrics: list[str]
    rows: list[Row]


def parse_row(name: str, line: int, header: list[str], cells: list[str]) -> Row:
    if len(cells) != len(header):
        raise TableError(f"{name}:{line}: error: the row has {len(cells)} cells, but the header has {len(header)}")
    row = Row(line, {}, {})
    for column, cell in zip(header, cells, strict=True):
        if column in IDENTITY or column in STAGES:
            row.labels[column] = cell
        elif not (cell.isascii() and cell.isdigit() and len(cell) <= 20):
            raise TableError(f"{name}:{line}: error: {column!r} is {cell!r}, which is not a plain whole number")
        elif column in DESCRIPTIVE:
            row.labels[column] = cell
        else:
            row.values[column] = int(cell)
    return row


def parse_table(name: str, text: str) -> Table:
    """Several tables may follow each other, as `cat` or `xargs` leaves them."""
    header: list[str] = []
    rows = []
    for line, text_of_line in enumerate(io.StringIO(text, newline=None), 1):
        cells = [cell.strip() for cell in next(csv.reader([text_of_line], delimiter="\t"), [])]
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if "file" in cells and not any(cell.isdigit() for cell in cells):
            if len(set(cells)) < len(cells):
                raise TableError(f"{name}:{line}: error: the header names a column twice")
            header = cells
        elif header:
            rows.append(parse_row(name, line, header, cells))
        else:
            raise TableError(f"{name}:{line}: error: expected the tab-separated header of 'aco-run --emit=stats'")
    if not rows:
        raise TableError(f"{name}: error: there are no shaders in it")
    return Table(name, [metric for metric in rows[0].values if all(metric in row.values for row in rows)], rows)


def read_table(name: str) -> Table:
    try:
        data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        return parse_table(name, data.decode("utf-8-sig", "backslashreplace"))
    except OSError as error:
        raise TableError(f"{name}: error: {error.strerror}") from error
    except csv.Error as error:
        raise TableError(f"{name}: error: {error}") from error

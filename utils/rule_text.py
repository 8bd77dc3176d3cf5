"""What the rules of the optimiser and those of NIR have in common: rows, alternatives and tokens."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from opcode_table import TableError

Parsed = TypeVar("Parsed")


class Tokens:
    TOKEN = re.compile(r"\s*(\[[^\]]*\]|-?\d[\w.]*|\w+|\S)")

    def __init__(self, text: str) -> None:
        self.tokens: list[str] = self.TOKEN.findall(text)[::-1]

    def accept(self, token: str) -> bool:
        found = self.tokens[-1:] == [token]
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ValueError(f"expected '{token}'")

    def take(self) -> str:
        if not self.tokens:
            raise ValueError("the text ends too early")
        return self.tokens.pop()

    def expect_end(self) -> None:
        if self.tokens:
            raise ValueError(f"unexpected '{self.tokens[-1]}'")


def expand_choices(text: str) -> Iterator[str]:
    """A row for each alternative. All `{a|b}` go in step, and `$` repeats the first."""
    groups = [[c.replace("\\|", "|") for c in re.split(r"(?<!\\)\|", g)] for g in re.findall(r"\{(.*?)\}", text)]
    if len({len(group) for group in groups}) > 1:
        raise ValueError("every {...} of a row needs as many alternatives")
    between = re.split(r"\{.*?\}", text)
    for choices in zip(*groups, strict=True) if groups else [()]:
        row = "".join(itertools.chain.from_iterable(zip(between, [*choices, ""], strict=True)))
        yield row.replace("$", choices[0]) if choices else row


def read_rows(paths: Iterable[Path], parse: Callable[[str], Parsed]) -> list[Parsed]:
    """Each row starts with a name of its own and a colon. A ValueError from `parse` gets the row's place."""
    rows = []
    places: dict[str, str] = {}
    for path in sorted(paths):
        text = path.read_text()
        # An indented line continues a row.
        for row in re.finditer(r"^[^#\s].*(?:\n[ ]+\S.*)*", text, re.M):
            location = f"{path}:{text.count(chr(10), 0, row.start()) + 1}"
            try:
                for line in expand_choices(" ".join(row[0].split())):
                    rows.append(parse(line))
                    name = line.partition(":")[0]
                    if name in places:
                        raise ValueError(f"'{name}' is also at {places[name]}")
                    places[name] = location
            except ValueError as error:
                raise TableError(f"{location}: error: {error}") from None
    return rows

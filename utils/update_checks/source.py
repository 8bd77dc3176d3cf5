"""A test as lines of text: its cases, its check lines, and how new checks take the place of old ones."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

GLSL_SUFFIXES = (".comp", ".vert", ".frag", ".glsl")
SEPARATOR = re.compile(r"\s*(?:;|//) -----\s*")
SUFFIX = r"(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:"
GENERATED_CHECK = re.compile(rf"\s*(?:;|//); ([\w-]+?){SUFFIX}")
LIT_DIRECTIVE = re.compile(r"(RUN|DEFINE|REDEFINE):(.*)")


class UpdateError(Exception):
    """Why a test cannot be updated, and at which line, counting from 0."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def message(path: Path, line: int | None, severity: str, text: object) -> str:
    return f"{path}{'' if line is None else f':{line + 1}'}: {severity}: {text}"


@dataclass(frozen=True)
class Check:
    line: int
    prefix: str
    is_generated: bool


@dataclass(frozen=True)
class Source:
    lines: tuple[str, ...]
    newline: str = "\n"
    encoding: str = "utf-8"
    is_glsl: bool = False

    @property
    def mark(self) -> str:
        """What generated lines start with."""
        return "//;" if self.is_glsl else ";;"

    @staticmethod
    def read(path: Path) -> "Source":
        data = path.read_bytes()
        encoding = "utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"
        text = data.decode(encoding, "surrogateescape")
        if "\0" in text:
            raise UpdateError("this is not UTF-8 text")
        lines = re.split(r"\r\n|\r|\n", text)
        newline = "\r\n" if "\r\n" in text else "\n"
        return Source(tuple(lines if lines[-1] else lines[:-1]), newline, encoding, path.suffix in GLSL_SUFFIXES)

    def write(self, path: Path) -> None:
        """Replaces the file at once, so that an interruption cannot leave half a test."""
        path = path.resolve()
        partial = path.with_name(f".{os.getpid()}.partial")
        try:
            partial.write_bytes(self.encoded())
            if path.exists():
                partial.chmod(path.stat().st_mode)
            partial.replace(path)
        except OSError as error:
            with contextlib.suppress(OSError):
                partial.unlink()
            raise UpdateError(f"cannot write the test: {error.strerror}") from error

    def encoded(self) -> bytes:
        return "".join(line + self.newline for line in self.lines).encode(self.encoding, "surrogateescape")

    def with_lines(self, lines: Iterable[str]) -> "Source":
        return replace(self, lines=tuple(lines))

    def cases(self) -> list[range]:
        """The lines of each part that --split-input-file sees."""
        cuts = [number for number, line in enumerate(self.lines) if SEPARATOR.fullmatch(line)]
        return [range(cut + 1, end) for cut, end in zip([-1, *cuts], [*cuts, len(self.lines)], strict=True)]

    def checks(self, prefixes: Iterable[str]) -> list[Check]:
        """Every generated check, and the hand-written ones that have one of the prefixes."""
        names = "|".join(map(re.escape, prefixes)) or "(?!)"
        written = re.compile(rf"(?<![\w-])(?:(RUN|COM):|({names}){SUFFIX})")
        checks = []
        for number, line in enumerate(self.lines):
            if match := GENERATED_CHECK.match(line):
                if match[1] not in ("RUN", "COM", "DEFINE", "REDEFINE", "REQUIRES", "NOTE"):
                    checks.append(Check(number, match[1], is_generated=True))
            elif (match := written.search(line)) and match[2]:
                checks.append(Check(number, match[2], is_generated=False))
        return checks

    def without_written_checks(self, prefixes: Iterable[str]) -> "Source":
        """Removes the hand-written checks with these prefixes, but not the code that one may stand behind."""
        lines = dict(enumerate(self.lines))
        comment = "//" if self.is_glsl else ";|//"
        for check in self.checks(prefixes):
            if not check.is_generated:
                lines[check.line] = re.split(rf"{comment}|(?<![\w-]){re.escape(check.prefix)}", lines[check.line])[
                    0
                ].rstrip()
                if not lines[check.line]:
                    del lines[check.line]
        return self.with_lines(lines.values())

    def with_checks(self, old: set[int], new: list[list[str]]) -> "Source":
        """Replaces the lines numbered `old` with the `new` checks of each case."""
        lines: list[str] = []
        for case, checks in zip(self.cases(), new, strict=True):
            places = [number - case.start for number in case if number in old]
            lines += merge(list(self.lines[case.start : case.stop]), places, checks)
            lines += self.lines[case.stop : case.stop + 1]
        note = f"{self.mark} utils/update-checks writes the lines that start like this one."
        if any(new) and note not in map(str.strip, lines):
            lines.insert(end_of_directives(lines), note)
        return self.with_lines(lines)


def end_of_directives(lines: list[str]) -> int:
    """The line after the first group of RUN and DEFINE lines."""
    number = next(number for number, line in enumerate(lines) if LIT_DIRECTIVE.search(line))
    while number < len(lines) and LIT_DIRECTIVE.search(lines[number]):
        number += 1
    return number


def merge(lines: list[str], places: list[int], checks: list[str]) -> list[str]:
    """Puts `checks` where the lines at `places` are. What stands between those keeps its neighbours."""
    if not places:
        end = max((number + 1 for number, line in enumerate(lines) if line.strip()), default=0)
        return lines[:end] + checks + lines[end:]

    replacements: dict[int, list[str]] = {place: [] for place in places}
    matcher = SequenceMatcher(None, [lines[place].strip() for place in places], checks, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for offset, check in enumerate(checks[new_start:new_end]):
            replacements[places[max(0, min(old_start + offset, old_end - 1))]].append(check)
    return [new for number, line in enumerate(lines) for new in replacements.get(number, [line])]

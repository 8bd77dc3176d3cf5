"""Writes a comparison as plain text or as Markdown."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from stats_report.comparison import Change, Comparison, Metric


@dataclass(frozen=True)
class Section:
    title: str
    # The first row is the header. The first column holds names, and the others numbers.
    rows: list[list[str]]


def percentage(change: Change) -> str:
    if math.isinf(change.ratio):
        return "from 0"
    return f"{change.ratio:+.2%}" if change.ratio else "0"


def cells(change: Change) -> list[str]:
    return [change.name, str(change.before), str(change.after), percentage(change)]


def part_of(shown: int, count: int) -> str:
    return f"{shown} of {count}" if shown < count else str(count)


def sections(comparison: Comparison, totals: list[Metric], ranked: list[Metric], top: int) -> Iterator[Section]:
    noun = "shader" if comparison.shared == 1 else "shaders"
    header = ["Statistic", "Before", "After", "Change", "In affected", "Helped", "Hurt"]
    rows = [[*cells(m.total), percentage(m.affected), str(len(m.helped)), str(len(m.hurt))] for m in totals]
    yield Section(
        f"{comparison.shared} {noun} in both runs, {comparison.changed} changed", [header, *rows] if rows else []
    )

    for metric in ranked:
        for verdict, changes in (("hurt", metric.hurt), ("helped", metric.helped)):
            if shown := changes[:top]:
                title = f"{metric.name}: most {verdict} ({part_of(len(shown), len(changes))})"
                yield Section(title, [["Shader", "Before", "After", "Change"], *map(cells, shown)])
    for run, names in (("first", comparison.lost), ("second", comparison.gained)):
        if names:
            rows = [["Shader"], *([name] for name in names[:top])] if top else []
            yield Section(f"Only in the {run} run, and not counted ({part_of(top or len(names), len(names))})", rows)


def aligned(rows: list[list[str]]) -> list[list[str]]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows]


def as_text(section: Section) -> str:
    return "\n".join([section.title, *(("  " + "  ".join(row)).rstrip() for row in aligned(section.rows))])


def as_markdown(section: Section) -> str:
    title = f"**{section.title}**"
    if not section.rows:
        return title
    header, *rows = aligned([[re.sub(r"[\\`*_|<>\[\]&~$]", r"\\\g<0>", cell) for cell in row] for row in section.rows])
    rule = ["-" * len(header[0]), *("-" * (len(cell) - 1) + ":" for cell in header[1:])]
    return "\n".join([title, "", *(f"| {' | '.join(row)} |" for row in [header, rule, *rows])])


FORMATS: dict[str, Callable[[Section], str]] = {"text": as_text, "markdown": as_markdown}

"""Pairs the shaders of two runs, and sums up what changed."""

import math
from dataclasses import dataclass

from stats_report.table import IDENTITY, Row, Table, TableError

MORE_IS_BETTER = ("Subgroups per SIMD", "VOPD")


@dataclass(frozen=True)
class Change:
    """Of one figure, in one shader or in a sum."""

    name: str
    before: int
    after: int

    @property
    def ratio(self) -> float:
        if self.before == self.after:
            return 0
        return (self.after - self.before) / self.before if self.before else math.inf


@dataclass(frozen=True)
class Metric:
    name: str
    total: Change
    # Over the shaders in which this figure changed.
    affected: Change
    # Both start with the greatest relative change.
    helped: list[Change]
    hurt: list[Change]

    @property
    def is_worse(self) -> bool:
        return self.total.ratio < 0 if self.name in MORE_IS_BETTER else self.total.ratio > 0


@dataclass(frozen=True)
class Comparison:
    shared: int
    changed: int
    lost: list[str]
    gained: list[str]
    metrics: list[Metric]
    unpaired_columns: list[str]


def name_of(row: Row, columns: list[str]) -> str:
    return " ".join(row.labels[c] if c == "file" else f"{c}={row.labels[c]}" for c in columns if c in row.labels)


def by_name(table: Table, columns: list[str]) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for row in table.rows:
        name = name_of(row, columns)
        if (first := rows.setdefault(name, row)) is not row:
            raise TableError(
                f"{table.name}:{row.line}: error: '{name}' is also at line {first.line}; "
                "make both tables from the same files, each with one --gfx list"
            )
    return rows


def identity_columns(old: Table, new: Table) -> list[str]:
    """The columns that both tables have. With one GPU in each, that may differ, so as to compare two GPUs."""
    columns = [column for column in IDENTITY if all(any(column in row.labels for row in t.rows) for t in (old, new))]
    has_one_gpu = all(len({row.labels["gfx"] for row in t.rows if "gfx" in row.labels}) <= 1 for t in (old, new))
    return [column for column in columns if not (column == "gfx" and has_one_gpu)]


def summed(name: str, changes: list[Change]) -> Change:
    return Change(name, sum(change.before for change in changes), sum(change.after for change in changes))


def measure(metric: str, pairs: dict[str, tuple[Row, Row]]) -> Metric:
    changes = [Change(name, old.values[metric], new.values[metric]) for name, (old, new) in pairs.items()]
    affected = [change for change in changes if change.before != change.after]
    affected.sort(key=lambda change: (-abs(change.ratio), -abs(change.after - change.before), change.name))
    fell = [change for change in affected if change.after < change.before]
    rose = [change for change in affected if change.after > change.before]
    helped, hurt = (rose, fell) if metric in MORE_IS_BETTER else (fell, rose)
    return Metric(metric, summed(metric, changes), summed(metric, affected), helped, hurt)


def compare(old: Table, new: Table) -> Comparison:
    columns = identity_columns(old, new)
    before, after = by_name(old, columns), by_name(new, columns)
    pairs = {name: (row, after[name]) for name, row in before.items() if name in after}
    if not pairs:
        raise TableError(
            f"{new.name}: error: it shares no shader with {old.name}; "
            f"their first are '{next(iter(after))}' and '{next(iter(before))}'"
        )
    metrics = [metric for metric in old.metrics if metric in new.metrics]

    def differ(first: Row, second: Row) -> bool:
        hashes = {row.labels["Hash"] for row in (first, second) if "Hash" in row.labels}
        return len(hashes) > 1 or any(first.values[metric] != second.values[metric] for metric in metrics)

    return Comparison(
        shared=len(pairs),
        changed=sum(differ(*pair) for pair in pairs.values()),
        lost=[name for name in before if name not in after],
        gained=[name for name in after if name not in before],
        metrics=[measure(metric, pairs) for metric in metrics],
        unpaired_columns=[metric for metric in old.metrics + new.metrics if metric not in metrics],
    )

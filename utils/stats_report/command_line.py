"""Compares two runs of `aco-run --emit=stats`: totals, shaders helped and hurt, and those that changed most."""

import argparse
import io
import signal
import sys

from stats_report.comparison import Comparison, Metric, compare
from stats_report.render import FORMATS, sections
from stats_report.table import TableError, read_table

RANKED_BY_DEFAULT = ("Instructions", "Subgroups per SIMD", "Spilled VGPRs", "Latency", "ns")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", metavar="BEFORE", help="a table, or - for standard input")
    parser.add_argument("after", metavar="AFTER", help="likewise")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--by", metavar="STATISTIC,...", help="list shaders by these, or by 'all'")
    parser.add_argument("--top", type=int, default=5, metavar="N", help="how many shaders a list has (default: 5)")
    parser.add_argument("--all", action="store_true", help="also show the totals that no shader changed")
    parser.add_argument(
        "--fail-on", metavar="STATISTIC,...", help="exit with 1 if such a total is worse, or a shader lost"
    )
    return parser


def named_metrics(parser: argparse.ArgumentParser, comparison: Comparison, names: str) -> list[Metric]:
    if names == "all":
        return comparison.metrics
    known = {metric.name.lower(): metric for metric in comparison.metrics}
    try:
        return [known[name.strip().lower()] for name in names.split(",")]
    except KeyError as error:
        parser.error(f"no statistic {error}; there are {', '.join(metric.name for metric in comparison.metrics)}")


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = make_parser()
    arguments = parser.parse_args()
    if arguments.top < 0:
        parser.error("--top cannot be negative")
    if arguments.before == arguments.after == "-":
        parser.error("only one table can come from standard input")
    try:
        comparison = compare(read_table(arguments.before), read_table(arguments.after))
    except TableError as error:
        print(error, file=sys.stderr)
        return 2

    ranked = [metric for name in RANKED_BY_DEFAULT for metric in comparison.metrics if metric.name == name]
    if arguments.by:
        ranked = named_metrics(parser, comparison, arguments.by)
    guarded = named_metrics(parser, comparison, arguments.fail_on) if arguments.fail_on else []
    totals = [metric for metric in comparison.metrics if arguments.all or metric.helped or metric.hurt]
    if comparison.unpaired_columns:
        print(f"report: warning: only one table has {', '.join(comparison.unpaired_columns)}", file=sys.stderr)
    print("\n\n".join(map(FORMATS[arguments.format], sections(comparison, totals, ranked, arguments.top))), flush=True)

    faults = [f"the total of '{metric.name}' is worse" for metric in guarded if metric.is_worse]
    if guarded and comparison.lost:
        faults.append("the second run lacks shaders of the first")
    for fault in faults:
        print(f"report: {fault}", file=sys.stderr)
    return 1 if faults else 0

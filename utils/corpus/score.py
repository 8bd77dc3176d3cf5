#!/usr/bin/env python3
"""Score the product against the real ACO on the corpus. Run it from the project's root after a build.

Prints a line per target, the commonest failures, and the total last. Exits 1 if a bar is missed:
--pass and Time hold for the total, other ratios for each target, and exec-* may skip at most 3%.
$ACO_BIN names the folder of aco-run and aco-diff (default build/bin).
"""

import argparse
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from cases import BIN, START, Case, Failure, call, load, table
from checks import CHECKS, Check, Figures, Skip
from corpus import PHASES, measure
from radv import ROOT, TARGETS

SPEED = {"speed-nir": PHASES, "speed-isel": PHASES[1:], "speed-ra": PHASES[2:]}
Outcome = tuple[Case, Figures | Failure]


def attempt(check: Check, case: Case) -> Outcome | None:
    try:
        return case, check(case) or {}
    except Failure as failure:
        return case, failure
    except Skip:
        return None


def race(name: str, cases: list[Case]) -> list[Outcome]:
    """Time the passes, ours and ACO's, one after the other; each side is the best of five runs."""
    stage = name.removeprefix("speed-")
    call(BIN / "aco-run", "--list-passes")  # fail before the long measurement
    theirs = measure(cases[0].target, 5, {case.pipeline for case in cases})

    def check(case: Case) -> Figures:
        if case.row["file"] not in theirs:
            raise Skip
        with tempfile.NamedTemporaryFile(suffix=".aco") as file:
            Path(file.name).write_bytes(case.source(stage))
            report = call(BIN / "aco-run", *case.flags, START[stage], "--bench=5", file.name).stdout.decode()
        return {"Time": (float(table(report)[0]["ns"]), sum(theirs[case.row["file"]][p] for p in SPEED[name]))}

    return [outcome for case in cases if (outcome := attempt(check, case))]


def ratios_of(passed: list[Figures]) -> dict[str, float]:
    """Ours over ACO's: total Time, the geometric mean of other figures, and the Worst sizeable shader."""
    ratios = {}
    for name in dict.fromkeys(name for figures in passed for name in figures):
        pairs = [figures[name] for figures in passed if name in figures]
        if name == "Time":
            ratios[name] = sum(ours for ours, _ in pairs) / sum(theirs for _, theirs in pairs)
        else:
            ratios[name] = geometric_mean(max(ours, 1) / max(theirs, 1) for ours, theirs in pairs)
        if name == "Instructions":
            ratios["Worst"] = max((ours / theirs for ours, theirs in pairs if theirs > 100), default=1)
    return ratios


def summarize(label: str, outcomes: list[Outcome], tried: int) -> tuple[float, dict[str, float]]:
    passed = [figures for _, figures in outcomes if not isinstance(figures, Failure)]
    share, ratios = 100 * len(passed) / max(len(outcomes), 1), ratios_of(passed)
    skipped = f", {tried - len(outcomes)} skipped" if tried > len(outcomes) else ""
    figures = "".join(f", {name} {ratio:.3f}x" for name, ratio in ratios.items())
    print(f"{label}: {len(passed)}/{len(outcomes)} ({share:.1f}%){skipped}{figures}", flush=True)
    return share, ratios


def show_failures(outcomes: list[Outcome]) -> None:
    kinds = defaultdict(list)
    for case, failure in outcomes:
        if isinstance(failure, Failure):
            kinds[re.sub(r"\b[0-9a-f]*\d[0-9a-f]*\b", "N", str(failure))].append((case, failure))
    for members in sorted(kinds.values(), key=len, reverse=True)[:12]:
        case, failure = members[0]
        print(f"  {len(members)} like {case.target}/{case.row['file']}: {str(failure)[:220]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=[*CHECKS, *SPEED], metavar="CHECK", help=", ".join([*CHECKS, *SPEED]))
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: all twelve")
    parser.add_argument("--sample", type=int, metavar="N", help="only N shaders of each target")
    parser.add_argument("--pass", dest="share", type=float, default=100, metavar="PERCENT", help="the share to reach")
    parser.add_argument("--max", action="append", default=[], metavar="FIGURE=RATIO", help="as in Instructions=1.05")
    parser.add_argument("--min", action="append", default=[], metavar="FIGURE=RATIO")
    args = parser.parse_args()
    targets = args.targets or TARGETS
    if missing := [t for t in targets if not (ROOT / t / "index.tsv").exists()]:
        sys.exit(f"no corpus for {' '.join(missing)}: run corpus.py build")

    bars = [(sign, *bar.split("=")) for sign, given in ((1, args.max), (-1, args.min)) for bar in given]
    outcomes: list[Outcome] = []
    tried, each_target = 0, []
    for target in targets:
        cases = load(target, args.sample)
        try:
            if args.check in SPEED:
                found = race(args.check, cases)
            else:
                with ThreadPoolExecutor(2) as pool:
                    found = [o for o in pool.map(lambda case: attempt(CHECKS[args.check], case), cases) if o]
        except FileNotFoundError as error:
            sys.exit(f"{Path(error.filename).name} is missing")
        each_target.append(summarize(target, found, len(cases))[1])
        outcomes += found
        tried += len(cases)
    show_failures(outcomes)
    share, total = summarize(args.check, outcomes, tried)
    judged = [total] if args.check in SPEED else each_target
    met = all(name in ratios and sign * ratios[name] <= sign * float(limit)
              for ratios in judged for sign, name, limit in bars)  # fmt: skip
    skipped_too_many = args.check.startswith("exec-") and len(outcomes) < 0.97 * tried
    sys.exit(not met or share < args.share or skipped_too_many)


if __name__ == "__main__":
    main()

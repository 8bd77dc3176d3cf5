#!/usr/bin/env python3
"""Compare our selection with ACO's on the shaders in operations/, which reach what the corpus lacks.

Files with the same stem are one pipeline. A line `// Needs gfx9.` leaves it out before that generation, where RADV
would make code that the GPU lacks. Each shader is compiled from its NIR and executed against ACO's selection.

Prints a line per target and each failure, and exits 1 if there is one. RADV's logs are kept in $ACO_CORPUS/operations.
$ACO_BIN names the folder of aco-run and aco-diff (default build/bin).
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from statistics import geometric_mean

from cases import BIN, Case, Failure
from checks import verdict
from corpus import read_statistics, split_log, statistics_of
from radv import FAMILIES, HERE, ROOT, TARGETS, compile_jobs, set_up, to_spirv

CACHE = ROOT / "operations"
Pipelines = dict[str, list[Path]]


class Outcome(Enum):
    ALIKE = "behaves alike"
    UNTOLD = "cannot be told"
    DIFFERENT = "behaves differently"
    REJECTED = "does not compile"


VERDICTS = {0: Outcome.ALIKE, 1: Outcome.DIFFERENT, 3: Outcome.UNTOLD}


@dataclass
class Result:
    case: Case
    outcome: Outcome
    ratio: float | None = None  # our instructions over ACO's
    reason: str = ""


def is_stale(product: Path, sources: Iterable[Path]) -> bool:
    return not product.exists() or any(source.stat().st_mtime > product.stat().st_mtime for source in sources)


def module_of(source: Path) -> Path:
    """The shader's SPIR-V. A copy of its text tells whether that is current, in any clone."""
    copy, module = CACHE / "spv" / source.name, CACHE / "spv" / f"{source.name}.spv"
    if not copy.exists() or copy.read_bytes() != source.read_bytes():
        copy.parent.mkdir(parents=True, exist_ok=True)
        to_spirv(source, module.parent)
        copy.write_bytes(source.read_bytes())
    return module


def find_pipelines(pattern: re.Pattern[str]) -> Pipelines:
    pipelines: Pipelines = {}
    for source in sorted((HERE / "operations").iterdir()):
        if pattern.search(source.stem):
            pipelines.setdefault(source.stem, []).append(module_of(source))
    return pipelines


def suits(target: str, modules: list[Path]) -> bool:
    text = "".join(module.with_suffix("").read_text() for module in modules)
    generations = list(FAMILIES)
    known = generations[: generations.index(target.partition("-")[0]) + 1]
    return all(needed in known for needed in re.findall(r"^// Needs (gfx\S+)\.$", text, flags=re.M))


def refresh_logs(target: str, pipelines: Pipelines) -> None:
    """Leave NAME.N.log for each shader, and NAME.stats, which is empty if RADV refuses the pipeline."""
    folder = CACHE / target
    folder.mkdir(exist_ok=True)
    stale = [
        n for n, modules in pipelines.items() if is_stale(folder / f"{n}.stats", [*modules, ROOT / "radv-compile"])
    ]
    if not stale:
        return
    with tempfile.TemporaryDirectory() as scratch:
        compile_jobs(target, [[Path(scratch, name), *pipelines[name]] for name in stale])
        for name in stale:
            for old in folder.glob(f"{name}.*"):
                old.unlink()
            stats = Path(scratch, f"{name}.stats")
            if stats.exists():
                for n, shader in enumerate(split_log(Path(scratch, f"{name}.log").read_text())):
                    (folder / f"{name}.{n}.log").write_text(shader)
            (folder / stats.name).write_text(stats.read_text() if stats.exists() else "")


def cases_of(target: str, name: str) -> list[Case]:
    rows = read_statistics(CACHE / target / f"{name}.stats")
    cases = []
    for log in sorted((CACHE / target).glob(f"{name}.*.log")):
        row = statistics_of(log.read_text(), rows)
        # Nothing ties a ray-tracing shader to its statistics, and a copy shader may have none.
        if row.get("sw", "RT") == "RT":
            row = {"Wave size": rows[0]["Wave size"]}
        cases.append(Case(target, row | {"file": log.name}, CACHE))
    return cases


def judge(case: Case) -> Result:
    try:
        instructions = float(case.stats("nir", "--verify-each")["Instructions"])
        ours = case.run("nir", "--stop-before=emit")
    except Failure as failure:
        return Result(case, Outcome.REJECTED, reason=str(failure))
    ratio = instructions / float(case.row["Instructions"]) if "Instructions" in case.row else None
    try:
        return Result(case, VERDICTS[verdict(case, ("isel.aco", case.source("isel")), ("ours.aco", ours))], ratio)
    except Failure as failure:
        return Result(case, Outcome.UNTOLD, ratio, str(failure))


def report(target: str, refused: list[str], results: list[Result], is_verbose: bool) -> bool:
    """Print the target's lines, and return whether nothing failed."""
    counts = Counter(result.outcome for result in results)
    ratios = [result.ratio for result in results if result.ratio]
    print(
        f"{target}: RADV refused {len(refused)} pipelines; of {len(results)} shaders, "
        f"{len(results) - counts[Outcome.REJECTED]} select, {counts[Outcome.ALIKE]} behave alike, "
        f"{counts[Outcome.UNTOLD]} cannot be told" + (f"; Instructions {geometric_mean(ratios):.3f}x" if ratios else "")
    )
    for result in results:
        if is_verbose or result.outcome != Outcome.ALIKE:
            ratio = f", {result.ratio:.3f}x" if is_verbose and result.ratio else ""
            reason = f": {result.reason}" if result.reason else ""
            print(f"  {result.case.row['file']} {result.outcome.value}{ratio}{reason}")
    if is_verbose and refused:
        print("  refused:", *refused)
    sys.stdout.flush()
    return not counts[Outcome.REJECTED] and not counts[Outcome.DIFFERENT]


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="default: all twelve")
    parser.add_argument("--filter", type=regex, default="", metavar="REGEX", help="only pipelines with such a name")
    parser.add_argument("-v", "--verbose", action="store_true", help="a line for every shader, with its ratio")
    args = parser.parse_args()
    if unknown := [target for target in args.targets if target not in TARGETS]:
        parser.error(f"no target {unknown[0]}: choose from {' '.join(TARGETS)}")
    if missing := [tool for tool in ("aco-run", "aco-diff") if not (BIN / tool).exists()]:
        sys.exit(f"{BIN / missing[0]} is missing")
    set_up()
    if not (pipelines := find_pipelines(args.filter)):
        parser.error(f"no pipeline's name matches '{args.filter.pattern}'")

    has_passed = True
    for target in args.targets or TARGETS:
        suitable = {name: modules for name, modules in pipelines.items() if suits(target, modules)}
        refresh_logs(target, suitable)
        cases = {name: cases_of(target, name) for name in suitable}
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(judge, (case for some in cases.values() for case in some)))
        has_passed &= report(target, [name for name, some in cases.items() if not some], results, args.verbose)
    sys.exit(not has_passed)


if __name__ == "__main__":
    main()

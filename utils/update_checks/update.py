"""Brings one test's generated checks up to date.

A RUN line gets generated checks if it has some already, or has no checks at all. Even then, a case for which it has
only hand-written checks is left alone. The new text counts only once it reproduces itself and FileCheck accepts it.
"""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from update_checks import patterns, prefixes
from update_checks.pass_off import needless_passes
from update_checks.script import Run, Script
from update_checks.source import Check, Source, UpdateError
from update_checks.suite import Suite

# Output may hold line numbers, which move when checks are added.
MOST_ROUNDS = 4
# FileCheck rejects a prefix that has no check.
UNUSED = "-NOT: (this prefix needs no checks of its own)"


@dataclass
class Outcome:
    source: Source
    has_generated_checks: bool = False
    warnings: list[tuple[int, str]] = field(default_factory=list)


def checks_of(source: Source, script: Script) -> list[Check]:
    return source.checks({prefix for run in script.runs for prefix in run.prefixes})


def is_generated(run: Run, checks: list[Check]) -> bool:
    own = [check.is_generated for check in checks if check.prefix in run.prefixes]
    return bool(run.prefixes) and (any(own) or not own)


def blocks_of(source: Source, script: Script, run: Run, output: str) -> list[patterns.Block]:
    return patterns.blocks(output, len(source.cases()), "--split-input-file" in run.command, str(script.scratch))


def regenerate(source: Source, script: Script, outputs: dict[Run, str]) -> Outcome:
    checks = checks_of(source, script)
    cases = source.cases()
    blocks = {run: blocks_of(source, script, run, output) for run, output in outputs.items()}
    for run in outputs:
        if not any(blocks[run]):
            raise UpdateError("this RUN line prints nothing to check", run.line)

    warnings = []
    new: list[list[str]] = []
    used = {check.prefix for check in checks if not check.is_generated}
    for index, case in enumerate(cases):
        here = [check for check in checks if check.line in case and not source.lines[check.line].endswith(UNUSED)]
        wanted = {run: blocks[run][index] for run in outputs if blocks[run][index] and is_generated(run, here)}
        place = f" for the case at line {case.start + 1}" if len(cases) > 1 else ""
        new.append([])
        for prefix, users in prefixes.assign(script.runs, wanted, place).items():
            anchored = all(run.matches_full_lines for run in users)
            new[-1] += [f"{source.mark} {pattern.line(prefix, anchored)}" for pattern in wanted[users[0]]]
            used.add(prefix)
        alive = {prefix for run in wanted for prefix in run.prefixes}
        dropped = {check.prefix: check.line for check in reversed(here) if check.is_generated}
        warnings += [
            (line, f"the {prefix} checks here are removed, as no RUN line has output for them")
            for prefix, line in dropped.items()
            if prefix not in alive
        ]

    needed = dict.fromkeys(prefix for run in outputs if not run.allows_unused_prefixes for prefix in run.prefixes)
    new[-1] += [f"{source.mark} {prefix}{UNUSED}" for prefix in needed if prefix not in used]
    old = {check.line for check in checks if check.is_generated}
    return Outcome(source.with_checks(old, new), bool(outputs), warnings)


def update(path: Path, source: Source, suite: Suite, try_without_pass: bool = True) -> Outcome:
    """The test as it should be. Nothing is written."""
    warnings = []
    with tempfile.TemporaryDirectory(prefix="update-checks-") as scratch:
        for attempt in range(MOST_ROUNDS):
            script = Script(source, path, suite, Path(scratch, str(attempt)))
            if not any(run.prefixes for run in script.runs):
                return Outcome(source)
            checks = checks_of(source, script)
            outputs = {run: script.output(run) for run in script.runs if is_generated(run, checks)}
            outcome = regenerate(source, script, outputs)
            warnings += outcome.warnings
            if outcome.source == source:
                break
            source = outcome.source
        else:
            raise UpdateError("the output changes from one run to the next")

        for run, output in outputs.items():
            if complaint := script.complaint(run, output):
                reason = "a hand-written check or one of FileCheck's flags rejects this RUN line's output"
                raise UpdateError(f"{reason}\n{complaint}", run.line)
        if try_without_pass:
            warnings += [
                (line, f"the checks also pass with '{name}' turned off")
                for line, name in needless_passes(script, outputs)
            ]
    return Outcome(source, outcome.has_generated_checks, warnings)


def without_written_checks(path: Path, source: Source, suite: Suite, names: list[str]) -> Source:
    """Makes way for generated checks, but only where a RUN line can give them."""
    with tempfile.TemporaryDirectory(prefix="update-checks-") as scratch:
        runs = Script(source, path, suite, Path(scratch)).runs
    return source.without_written_checks({prefix for run in runs for prefix in run.prefixes if prefix in names})

"""Finds tests that do not need the pass that they name."""

import re
from collections.abc import Container, Iterator

from update_checks.script import Run, Script

PASS_FLAG = re.compile(r"--(run-pass|stop-after)[= ](?:[\w-]+,)*(?P<name>[\w-]+)")


def pass_under_test(run: Run, is_generated: bool) -> re.Match[str] | None:
    """The last pass that the line runs. Hand-written tests of other things often stop after a pass merely to print."""
    matches = [match for match in PASS_FLAG.finditer(run.command) if is_generated or match[1] == "run-pass"]
    if not run.prefixes or not matches:
        return None
    name = matches[-1]["name"]
    is_off = name == "isel" or re.search(rf"--(?:start-after|disable-pass)[= ]\S*\b{name}\b", run.command)
    return None if is_off else matches[-1]


def passes_without(script: Script, run: Run, flag: re.Match[str]) -> bool:
    script.prepare(run)
    command = f"{run.command[: flag.end()]} --disable-pass={flag['name']}{run.command[flag.end() :]}"
    result = script.shell(command, run.line)
    return result.returncode == 0 and script.complaint(run, result.stdout) is None


def needless_passes(script: Script, generated: Container[Run]) -> Iterator[tuple[int, str]]:
    """A RUN line and a pass, if no line needs that pass. Some lines may well show that it leaves a GPU alone."""
    by_pass: dict[str, list[tuple[Run, re.Match[str]]]] = {}
    for run in script.runs:
        if flag := pass_under_test(run, run in generated):
            by_pass.setdefault(flag["name"], []).append((run, flag))
    for name, uses in by_pass.items():
        if all(passes_without(script, run, flag) for run, flag in uses):
            yield uses[0][0].line, name

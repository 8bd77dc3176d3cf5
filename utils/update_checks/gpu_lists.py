"""Turns a RUN line with a list of GPUs into a line for each, since one run of FileCheck cannot share any checks."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from update_checks.patterns import HEADING, Block
from update_checks.script import Run, Script
from update_checks.source import Source, UpdateError
from update_checks.suite import Suite
from update_checks.update import blocks_of, checks_of, is_generated

GPU_LIST = re.compile(r"--gfx[= ](?:all\b|[\w.]+(?:,[\w.]+)+)")
PREFIX_FLAG = re.compile(r"\s--?check-prefix(?:es)?[= ]\S+")


def group_name(group: list[str], gpus: list[str]) -> str:
    names = [gpu.upper().replace(".", "_") for gpu in group]
    is_range = len(group) > 2 and gpus.index(group[-1]) - gpus.index(group[0]) == len(group) - 1
    return f"{names[0]}-TO-{names[-1]}" if is_range else "-".join(names)


def prefixes_by_gpu(source: Source, script: Script, run: Run) -> dict[str, list[str]]:
    """The line's own prefixes, and one for each set of GPUs that agree on some case on which others do not."""
    headings = map(HEADING.fullmatch, script.output(run).split("\n"))
    gpus = list(dict.fromkeys(heading[1].removeprefix("gfx=") for heading in headings if heading))
    if not gpus:
        raise UpdateError("this RUN line's output does not name its GPUs", run.line)
    runs = [replace(run, command=GPU_LIST.sub(f"--gfx={gpu}", run.command)) for gpu in gpus]
    outputs = [blocks_of(source, script, single, script.output(single)) for single in runs]

    stem = "" if run.prefixes == ("CHECK",) else f"{run.prefixes[-1]}-"
    prefixes = {gpu: list(run.prefixes) for gpu in gpus}
    for case in zip(*outputs, strict=True):
        groups: dict[Block, list[str]] = {}
        for gpu, block in zip(gpus, case, strict=True):
            groups.setdefault(block, []).append(gpu)
        for group in groups.values() if len(groups) > 1 else ():
            for gpu in group:
                prefixes[gpu].append(stem + group_name(group, gpus))
    return prefixes


def split_gpus(path: Path, source: Source, suite: Suite) -> Source:
    lines = [[line] for line in source.lines]
    with tempfile.TemporaryDirectory(prefix="update-checks-") as scratch:
        script = Script(source, path, suite, Path(scratch))
        checks = checks_of(source, script)
        for run in script.runs:
            if not (is_generated(run, checks) and GPU_LIST.search(run.command)):
                continue
            text = source.lines[run.line].rstrip()
            if not GPU_LIST.search(text) or "FileCheck" not in text or text.endswith("\\"):
                raise UpdateError("to be split, a RUN line must hold both its GPUs and FileCheck", run.line)
            lines[run.line] = []
            for gpu, names in prefixes_by_gpu(source, script, run).items():
                flag = "" if names == ["CHECK"] else f" --check-prefixes={','.join(dict.fromkeys(names))}"
                lines[run.line].append(GPU_LIST.sub(f"--gfx={gpu}", PREFIX_FLAG.sub("", text)) + flag)
    return source.with_lines(line for group in lines for line in group)

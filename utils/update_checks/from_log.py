"""Makes a test of one pass from one shader of a log."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from update_checks.patterns import HEADING
from update_checks.source import Source, UpdateError
from update_checks.suite import Suite


@dataclass(frozen=True)
class Request:
    log: Path
    pass_name: str
    gpus: str
    shader: str | None
    start_after: str | None


def test_from_log(request: Request, suite: Suite) -> Source:
    """The IR from before the pass, and a RUN line that has no checks yet."""
    gpu = request.gpus.split(",")[0]
    if gpu == "all":
        raise UpdateError("--gfx must start with the GPU that the log is from")
    command = ["aco-run", f"--gfx={gpu}", f"--stop-before={request.pass_name}", "--emit=ir", str(request.log)]
    command += [f"--shader={request.shader}"] if request.shader else []
    command += [f"--start-after={request.start_after}"] if request.start_after else []
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", env=suite.environment, check=False
    )
    if result.returncode != 0:
        raise UpdateError(f"aco-run cannot give the IR before '{request.pass_name}'\n{result.stderr.rstrip()}")

    lines = result.stdout.rstrip("\n").split("\n")
    if count := sum(1 for line in lines if HEADING.fullmatch(line)):
        raise UpdateError(f"{count} shaders match; choose one with --shader, from what aco-run --list-shaders shows")
    run = f"aco-run --gfx={request.gpus} --run-pass={request.pass_name} %s | FileCheck %s --match-full-lines"
    program = [line for line in lines if not line.startswith(".gfx ")]
    return Source(
        (f"; What {request.pass_name} makes of a shader of {request.log.name}.", f"; RUN: {run}", "", *program)
    )

"""Each faulty pass is named, and a program of over 1,000 instructions becomes a short test that fails only with it."""

# RUN: rm -rf %t && mkdir %t && %python %s %t

import re
import shlex
import subprocess
import sys
from pathlib import Path

FAULTS = {
    "short-literal": "changes",
    "commute": "changes",
    "forward-copy": "fails",
    "hoist-load": "fails",
    "else-mask": "changes",
    "crash": "crashes",
    "reuse-register": "fails",
    "assertion": "crashes",
    "drop-move": "changes",
    "drop-wait": "fails",
}
SEEDS = 20
MOST_INSTRUCTIONS = 15


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def reduce(folder: Path, fault: str) -> str:
    """What the reducer says of the first generated program that the fault harms."""
    for seed in range(SEEDS):
        run(folder, "aco-gen", "--gfx=gfx10.3", "--size=1100", f"--seed={seed}", "-o", "big.aco").check_returncode()
        result = run(folder, "aco-faulty-reduce", f"--fault={fault}", "big.aco")
        if "nothing fails" not in result.stderr:
            assert result.returncode == 0, result.stderr
            return result.stderr
    raise AssertionError(f"{fault} harms no program")


def check(folder: Path, fault: str, verb: str) -> None:
    report = reduce(folder, fault)
    test = (folder / "reduced.aco").read_text()
    print(report, test)
    assert report.startswith(f"'{fault}' {verb}")
    sizes = re.search(r"reduced from (\d+) instructions to (\d+)", report)
    assert sizes and int(sizes[1]) > 1000 and int(sizes[2]) <= MOST_INSTRUCTIONS

    command = shlex.split(test.splitlines()[1].partition(": ")[2].replace("%s", "reduced.aco"))
    assert run(folder, *command).returncode not in (0, 2, 3), "the test must fail"
    sound = run(folder, "aco-run", "--verify-each", "--emit=none", "reduced.aco")
    assert sound.returncode == 0 and not sound.stderr, sound.stderr


if __name__ == "__main__":
    for name, how in FAULTS.items():
        check(Path(sys.argv[1]), name, how)

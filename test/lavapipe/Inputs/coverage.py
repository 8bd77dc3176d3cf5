"""Fails for each rule of NIR's lowerings and rule tables that no shader reaches.

Usage: coverage.py ROOT FOLDER. The shaders are those of FOLDER that lavapipe judges. A rule that no compute shader on
buffers can reach is listed in reached-elsewhere.txt, under a test that does reach it.
"""

import re
import subprocess
import sys
from pathlib import Path

from compare import run
from description import Failure, describe

LOWERINGS = ["compiler/nir/lower", "compiler/nir/abi"]
# Each is among the ways in which a shader is compared.
WAYS = [["--gfx=gfx6,gfx8,gfx9", "--wave=64"], ["--gfx=gfx12", "--wave=32"], ["--gfx=gfx7", "--wave=64", "-O0"]]
REMARKS = ["--remarks=nir-.*", "--emit=none"]


def find_rules(root):
    rules = set(run([sys.executable, root / "utils/generate_nir_rules.py", root / "compiler/nir"]).split())
    for folder in LOWERINGS:
        for source in (root / folder).rglob("*.cpp"):
            rules.update(re.findall(r'"([a-z][a-z0-9-]+/[a-z0-9-]+)"', source.read_text()))
    return rules


def applied_by(arguments):
    done = subprocess.run(["aco-run", *REMARKS, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure("\n".join(line for line in done.stderr.splitlines() if ": remark: " not in line))
    return set(re.findall(r": applied (\S+)$", done.stderr, re.MULTILINE))


def reached_by_shaders(tests):
    """Those with the same specialisation constants share a run."""
    batches = {}
    for test in tests:
        batches.setdefault(tuple(test.spec_flags), []).append(test.path)
    stop = "--stop-before=nir-lower-io"
    return set().union(*(applied_by([stop, *way, *flags, *batches[flags]]) for flags in batches for way in WAYS))


def reached_elsewhere(root):
    """Yields each listed rule with its test, and whether that reaches it."""
    text = re.sub(r"#.*", "", (Path(__file__).parent / "reached-elsewhere.txt").read_text())
    for command, rules in re.findall(r"^(\S.*)\n((?: +\S.*\n)+)", text, re.MULTILINE):
        path, *flags = command.split()
        applied = applied_by([root / path, *flags])
        yield from ((rule, path, rule in applied) for rule in rules.split())


def main(root, folder):
    tests = [describe(path) for suffix in ("comp", "spvasm") for path in sorted(folder.rglob(f"*.{suffix}"))]
    tests = [test for test in tests if test.needs_lavapipe]
    rules = find_rules(root)
    here, elsewhere = rules & reached_by_shaders(tests), set()
    problems = []
    for rule, path, is_reached in reached_elsewhere(root):
        elsewhere.add(rule)
        if not is_reached:
            problems.append(f"{path} does not reach {rule}")
        elif rule in here:
            problems.append(f"{rule} need not be listed")
    problems += [f"no shader reaches {rule}" for rule in sorted(rules - here - elsewhere)]
    if problems:
        raise Failure("\n".join(problems))
    print(f"{len(tests)} shaders reach {len(here)} rules, and other tests reach {len(elsewhere)}")


if __name__ == "__main__":
    try:
        main(*map(Path, sys.argv[1:]))
    except Failure as failure:
        sys.exit(str(failure))

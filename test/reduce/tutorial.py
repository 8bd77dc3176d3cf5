"""The tutorial's commands print what it shows. Numbers may differ, and `...` stands for any lines."""

# RUN: rm -rf %t && mkdir %t && %python %s %root %tools %t

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

NUMBER = re.compile(r"-?0x[0-9a-f]+|-?\d+(?:\.\d+)?")


def sessions(page: str) -> list[tuple[str, list[str]]]:
    """Each command of the page's console blocks, with the lines that follow it."""
    text = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    steps = [step.splitlines() for step in re.split(r"^\$ ", text, flags=re.M)[1:]]
    return [(step[0], step[1:]) for step in steps]


def pattern_for(lines: list[str]) -> str:
    return "".join(r"(?:.*\n)*" if line == "..." else re.escape(NUMBER.sub("0", line)) + "\n" for line in lines)


def main() -> None:
    root, tools, folder = map(Path, sys.argv[1:])
    environment = {**os.environ, "PATH": os.pathsep.join([str(tools), str(root / "utils"), os.environ["PATH"]])}
    steps = sessions((root / "docs/tutorial.md").read_text())
    assert steps
    for typed, shown in steps:
        command = re.sub("^update-checks", f"update-checks --build={shlex.quote(str(tools.parent))}", typed)
        shell = ["sh", "-c", f"exec 2>&1; {command}"]
        output = subprocess.run(shell, cwd=folder, env=environment, capture_output=True, text=True, check=False).stdout
        assert re.fullmatch(pattern_for(shown), NUMBER.sub("0", output)), f"$ {typed}\n{output}"


if __name__ == "__main__":
    main()

"""Runs the command of a test that aco-run has written, prints its messages, and succeeds if it fails."""

import subprocess
import sys
from pathlib import Path

test = sys.argv[1]
line = next(line for line in Path(test).read_text().splitlines() if line.startswith("; RUN: "))
command = [test if word == "%s" else word for word in line.split()[2:]]
run = subprocess.run([*command, "--emit=none"], stderr=subprocess.STDOUT, check=False)
sys.exit(run.returncode == 0)

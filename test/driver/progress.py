"""A run over several files goes on past bad ones, and counts its shaders on a terminal but nowhere else."""

# RUN: %python %s %S/Inputs/load.aco %t.aco

import contextlib
import os
import pty
import subprocess
import sys
from pathlib import Path

good, bad = sys.argv[1:]
Path(bad).write_text("v_bad\n")
ERASE = "\r\x1b[K"


def on_terminal(command: list[str], kind: str) -> str:
    ours, theirs = pty.openpty()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": kind}, check=False)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):  # How Linux reports the end.
        while data := os.read(ours, 4096):
            shown += data
    return shown.decode()


command = ["aco-run", "--gfx=gfx10", "--emit=stats", good, bad + ".absent", bad, good]
piped = subprocess.run(command, capture_output=True, text=True, check=False)
assert piped.returncode == 1 and piped.stdout.count(good) == 2, piped
assert piped.stderr.count("error:") == 2 and "shaders" not in piped.stderr, piped

shown = on_terminal(command, "xterm")
before, message, after = shown.split(ERASE)
assert before.endswith("\r[33%] 1 of 3 shaders") and "v_bad" in message, shown
assert message.endswith("\n\r[66%] 2 of 3 shaders, 1 failed") and not after, shown
assert "shaders" not in on_terminal(command, "dumb")

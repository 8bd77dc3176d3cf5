"""A log that is read in many pieces gives what a short one gives: numbers, lines, directives and results."""

# RUN: %python %s %root/examples/tint.log %t.log %t.out

import subprocess
import sys
from pathlib import Path

sample, log, output = map(Path, sys.argv[1:])
COUNT = 300
NOISE = "info: a line of the game's own, and a long one\n" * 1500
shader = sample.read_text() + NOISE
preamble = "The game starts\n.gfx navi21\n"
lines = shader.count("\n")
log.write_text(preamble + shader * (COUNT - 1) + shader.replace("\tp_logical_end\n", "\ts_unheard_of\n", 1))
assert log.stat().st_size > 20e6


def run(*flags, data=None):
    command = ["aco-run", "--start-after=isel", *flags]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    return done.stdout.decode(), done.stderr.decode()


listed = run("--list-shaders", log)[0].splitlines()
first_line = int(listed[0].rpartition("=")[2])
assert [(int(row.split()[0]), int(row.rpartition("=")[2])) for row in listed] == [
    (number, first_line + number * lines) for number in range(COUNT)
]

code = run("--gfx=navi21", sample)[0]
assert "s_endpgm" in code and run(f"--shader={COUNT - 2}", log) == (code, "")
assert f"the input has {COUNT}," in run(f"--shader={COUNT}", log)[1]

results, messages = run(log)
assert results == "".join(f"; gfx=gfx10.3 shader={number}\n{code}" for number in range(COUNT - 1))
line = preamble.count("\n") + (COUNT - 1) * lines + shader.splitlines().index("\tp_logical_end") + 1
assert messages.startswith(f"{log}:{line}:2: error:") and "\n        s_unheard_of\n" in messages, messages
assert run("-j", "2", log) == (results, messages)
assert run("-", data=log.read_text().encode("utf-16"))[0] == results

# The file of a run that fails late is as it was.
output.write_text("old")
run("-o", output, log)
assert output.read_text() == "old"

# A game may write far more than any shader takes, before, between and within the dumps. Only the ends of that are kept.
FLOOD = "0024:fixme:d3d: /a/line that comes with every frame, at 45% and with flags = 0x8 in it\n" * 400_000
head, title, tail = sample.read_text().partition("After Instruction Selection:")
with log.open("w") as file:
    file.writelines([FLOOD, preamble, FLOOD, head, FLOOD, title, tail, *[FLOOD] * 4, head, title])
    file.write(tail.replace("\tp_logical_end\n", "\ts_unheard_of\n", 1))
results, messages = run(log)
assert results == f"; gfx=gfx10.3 shader=0\n{code}"
line = 7 * 400_000 + 2 + sample.read_text().count("\n") + shader.splitlines().index("\tp_logical_end") + 1
assert messages.startswith(f"{log}:{line}:2: error:"), messages

# GLSL is never taken for that.
table = "".join(f"  {number}u, /* {'padding ' * 900} */\n" for number in range(2500))
glsl = "#version 450\nlayout(binding = 0) buffer B { uint b; };\nconst uint t[] = {\n" + table + "0u };\n"
done = subprocess.run(
    ["aco-run", "--gfx=navi21", "--stage=comp", "-"],
    input=glsl + "void main() { b = t[1234]; }\n",
    capture_output=True,
    text=True,
    check=False,
)
assert hex(1234) in done.stdout, done.stderr[:500]

log.write_text(".lds many\n" + shader * COUNT)
assert f"{log}:1:6: error:" in (messages := run("--gfx=navi21", f"--shader={COUNT - 1}", log)[1]), messages
assert "\n.lds many\n" in messages, messages
log.unlink()

# Each shape of the NIR for measuring scale has about the size asked for, compiles, and is not optimised away.
# RUN: %python -B %s %root/utils
import subprocess
import sys

sys.path.insert(0, sys.argv[1])
import scale_nir

SIZE = 500


def compile_text(text, *flags):
    command = ["aco-run", "--gfx=gfx10.3", *flags, "-"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


for shape in scale_nir.SHAPES:
    text = scale_nir.program(shape, SIZE)
    read = [line for line in compile_text(text, "--stop-before=nir-inline") if "block b" not in line and line.strip()]
    assert 0.7 * SIZE < len(read) < 1.4 * SIZE, (shape, len(read))
    assembly = compile_text(text)
    assert len(assembly) > SIZE / 3, (shape, len(assembly))

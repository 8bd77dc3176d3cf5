"""A diff is coloured on a terminal, unless NO_COLOR is set."""

# RUN: %python %s aco-run --gfx=gfx10 --run-pass=waitcnt --print-changed --emit=none %S/Inputs/load.aco | FileCheck %s
# CHECK: <ESC>[36m@@ {{.*}} @@<ESC>[0m
# CHECK: <ESC>[32m+{{.*}}s_waitcnt lgkmcnt(0)<ESC>[0m
# RUN: %python %s env NO_COLOR=1 aco-run --gfx=gfx10 --print-changed --emit=none %S/Inputs/load.aco \
# RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not='<ESC>'
# PLAIN: {{^\+.*}}s_waitcnt

import contextlib
import os
import subprocess
import sys

screen, terminal = os.openpty()
with subprocess.Popen(sys.argv[1:], stderr=terminal, env={"PATH": os.environ["PATH"], "TERM": "xterm"}):
    os.close(terminal)
    with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error.
        while chunk := os.read(screen, 4096):
            sys.stdout.write(chunk.decode().replace("\x1b", "<ESC>"))

"""What lit needs to run tests of aco-run. A test folder's own lit.cfg.py loads it; see docs/installing.md.

Before that, it may set `config.aco_tools_dir` and `config.llvm_tools_dir`, the folders of aco-run and of FileCheck.
"""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]
here = Path(__file__).resolve().parent

config.name = "aco"
config.test_format = lit.formats.ShTest()
config.suffixes = [".aco", ".log", ".nir", ".test", ".comp", ".vert", ".frag", ".spvasm"]
config.excludes = ["Inputs", "Output"]

# This file is installed in share/aco. Debian keeps FileCheck out of the PATH.
tools = getattr(config, "aco_tools_dir", here.parents[1] / "bin")
llvm = [config.llvm_tools_dir] if hasattr(config, "llvm_tools_dir") else []
debian = sorted(Path("/usr/lib").glob("llvm-*/bin"), key=lambda folder: (len(str(folder)), folder), reverse=True)
config.environment["PATH"] = os.pathsep.join(map(str, [tools, *llvm, config.environment["PATH"], *debian]))

config.substitutions += [
    (r"(?<![\w/.-])aco-run(?![\w/.:-])", "aco-run --verify-each"),
    (r"%exits\b", f"sh {shlex.quote(str(here / 'exits.sh'))}"),
]

# `lit --update-tests`, which LLVM has from version 22, refreshes the generated checks of the tests that fail.
if getattr(lit_config, "update_tests", False):
    sys.path.append(str(here))
    from update_checks.lit_plugin import update_failed_test

    lit_config.test_updaters.append(update_failed_test)

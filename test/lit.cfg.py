"""The configuration of every lit suite. Run one with `lit build/test/SUITE`; see docs/writing-tests.md."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

if not hasattr(config, "aco_tools_dir"):
    lit_config.fatal("name the test under the build folder, as in build/test/driver")

tests = Path(__file__).resolve().parent
config.name = "aco"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(tests)
config.suffixes = [".aco", ".log", ".nir", ".test", ".py", ".comp", ".vert", ".frag", ".spvasm"]
config.excludes = ["Inputs", "lit.cfg.py", "unit"]

path = os.pathsep.join([config.aco_tools_dir, config.llvm_tools_dir, config.environment["PATH"]])
config.environment["PATH"] = path
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    (r"(?<![\w/.-])aco-run(?![\w/.:-])", "aco-run --verify-each"),
    (r"(?<![\w/.-])aco-faulty(?![\w/.:-])", "aco-faulty --verify-each"),
    (r"%exits\b", f"sh {tests / 'Inputs' / 'exits.sh'}"),
    ("%python", sys.executable),
    ("%root", str(tests.parent)),
    ("%tools", config.aco_tools_dir),
    ("%build", config.aco_build_dir),
    ("%cmake", config.cmake),
    ("%cxx_flags", config.cxx_flags),
    ("%cxx", config.cxx),
]

# The assembler is a reference only from the version on whose spellings the printer follows.
if llvm_mc := shutil.which("llvm-mc", path=path):
    about = subprocess.run([llvm_mc, "--version"], capture_output=True, text=True, check=False).stdout
    version = re.search(r"version (\d+)", about)
    if version and int(version[1]) >= 22 and "amdgcn" in about:
        config.available_features.add("llvm-mc")

if clang := shutil.which("clang-22", path=path):
    config.available_features.add("clang")
    config.substitutions.append(("%clang", clang))

if shutil.which("vim", path=path):
    config.available_features.add("vim")

if hasattr(lit_config, "update_tests"):
    config.available_features.add("lit-update-tests")
    config.substitutions.append(("%lit", f"{sys.executable} {Path(sys.argv[0]).resolve()}"))

if chromium := shutil.which("chromium", path=path) or shutil.which("chromium-browser", path=path):
    config.available_features.add("chromium")
    config.substitutions.append(("%chromium", chromium))

if sys.platform == "linux":
    config.available_features.add("linux")

if "-fsanitize" in config.cxx_flags:
    config.available_features.add("sanitizers")

# `lit --update-tests`, which LLVM has from version 22, refreshes the generated checks of the tests that fail.
if getattr(lit_config, "update_tests", False):
    sys.path.append(str(tests.parent / "utils"))
    from update_checks.lit_plugin import update_failed_test

    lit_config.test_updaters.append(update_failed_test)

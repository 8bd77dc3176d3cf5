"""The configuration of every lit suite. Run one with `lit build/test/SUITE`; see docs/writing-tests.md."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

if not hasattr(config, "aco_tools_dir"):
    lit_config.fatal("name the test under the build folder, as in build/test/driver")

tests = Path(__file__).resolve().parent
lit_config.load_config(config, str(tests.parent / "utils" / "lit.cfg.py"))
config.test_source_root = str(tests)
config.suffixes = [*config.suffixes, ".py"]
config.excludes = [*config.excludes, "lit.cfg.py", "unit"]

path = config.environment["PATH"]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    (r"(?<![\w/.-])aco-faulty(?![\w/.:-])", "aco-faulty --verify-each"),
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

if Path(config.aco_build_dir, "aco-run.1").exists():
    config.available_features.add("manual")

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
    # Some tests crash on purpose, and expect the tool's own handler to see it.
    config.environment["ASAN_OPTIONS"] = "handle_segv=0"

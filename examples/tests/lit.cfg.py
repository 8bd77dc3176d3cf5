"""A test folder outside the checkout needs only this file. Run it with `lit -sv FOLDER`."""

import shutil
from pathlib import Path

prefix = Path(shutil.which("aco-run") or "/usr/bin/aco-run").resolve().parents[1]
globals()["lit_config"].load_config(globals()["config"], prefix / "share/aco/lit.cfg.py")

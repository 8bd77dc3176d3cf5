"""What lit's configuration gives a test: its substitutions and its environment."""

import os
import runpy
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

from update_checks.source import UpdateError

ROOT = Path(__file__).resolve().parents[2]
SITE_CONFIG = "test/lit.site.cfg.py"


@dataclass(frozen=True)
class Suite:
    substitutions: list[tuple[str, str]]
    environment: dict[str, str]
    features: set[str]

    @staticmethod
    def of(config: Any) -> "Suite":
        return Suite(list(config.substitutions), dict(config.environment), set(config.available_features))


def newest_build() -> Path:
    tools = [tool for tool in ROOT.glob("build*/bin/aco-run") if (tool.parents[1] / SITE_CONFIG).exists()]
    if not tools:
        raise UpdateError(f"no build in {ROOT} has aco-run and lit's configuration; name one with --build")
    return max(tools, key=lambda tool: tool.stat().st_mtime).parents[1]


def evaluate(config: SimpleNamespace, path: Path | str) -> None:
    """Runs a configuration file. Distributions keep lit off Python's path, so stand-ins take its place."""
    lit_config = SimpleNamespace(load_config=evaluate, params={})
    with mock.patch.dict(sys.modules, {"lit": mock.Mock(), "lit.formats": mock.Mock()}):
        runpy.run_path(str(path), {"config": config, "lit_config": lit_config})


@cache
def site_config(build: Path) -> SimpleNamespace:
    if not (build / SITE_CONFIG).exists():
        raise UpdateError(f"{build / SITE_CONFIG} is missing; CMake writes it if lit and FileCheck are installed")
    # lit does not hand this one on to the tests.
    environment = {name: value for name, value in os.environ.items() if name != "ACO_DEBUG"}
    config = SimpleNamespace(substitutions=[], environment=environment, available_features=set())
    evaluate(config, build / SITE_CONFIG)
    return config


@cache
def load_suite(build: Path, folder: Path) -> Suite:
    """The configuration for the tests in a folder, which need not be under test/."""
    site = site_config(build)
    config = SimpleNamespace(**{**vars(site), **vars(Suite.of(site))})
    config.available_features = config.features
    for parent in [*reversed(folder.parents), folder]:
        if parent.is_relative_to(site.test_source_root) and (parent / "lit.local.cfg").exists():
            evaluate(config, parent / "lit.local.cfg")
    return Suite.of(config)


def find_tests(build: Path, path: Path) -> list[Path]:
    """The file, or the tests that lit would find in the folder."""
    if not path.is_dir():
        return [path]
    site = site_config(build)
    files = (file for file in sorted(path.rglob("*")) if file.suffix in site.suffixes and file.is_file())
    return [file for file in files if not set(file.relative_to(path).parts) & set(site.excludes)]

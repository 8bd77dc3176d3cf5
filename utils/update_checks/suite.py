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

UTILS = Path(__file__).resolve().parents[1]
TESTS = UTILS.parent / "test"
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
    tools = [tool for tool in UTILS.parent.glob("build*/bin/aco-run") if (tool.parents[1] / SITE_CONFIG).exists()]
    if not tools:
        raise UpdateError(f"no build in {UTILS.parent} has aco-run and lit's configuration; name one with --build")
    return max(tools, key=lambda tool: tool.stat().st_mtime).parents[1]


def find_config(build: Path | None, folder: Path) -> Path:
    """The file that configures the tests in a folder: a build's, the user's own, or the one that is installed."""
    if not build:
        for parent in [folder, *folder.parents]:
            if parent != TESTS and (parent / "lit.cfg.py").exists():
                return parent / "lit.cfg.py"
        if not (UTILS.parent / "CMakeLists.txt").exists():
            return UTILS / "lit.cfg.py"
    site = (build or newest_build()).resolve() / SITE_CONFIG
    if not site.exists():
        raise UpdateError(f"{site} is missing; CMake writes it if lit and FileCheck are installed")
    return site


def evaluate(config: SimpleNamespace, path: Path | str) -> None:
    """Runs a configuration file. Distributions keep lit off Python's path, so stand-ins take its place."""
    lit_config = SimpleNamespace(load_config=evaluate, params={})
    with mock.patch.dict(sys.modules, {"lit": mock.Mock(), "lit.formats": mock.Mock()}):
        runpy.run_path(str(path), {"config": config, "lit_config": lit_config})


@cache
def site_config(file: Path) -> SimpleNamespace:
    # lit does not hand this one on to the tests.
    environment = {name: value for name, value in os.environ.items() if name != "ACO_DEBUG"}
    config = SimpleNamespace(substitutions=[], environment=environment, available_features=set())
    config.test_source_root = str(file.parent)
    evaluate(config, file)
    return config


@cache
def load_suite(build: Path | None, folder: Path) -> Suite:
    """The configuration for the tests in a folder, which need not be under test/."""
    site = site_config(find_config(build, folder))
    config = SimpleNamespace(**{**vars(site), **vars(Suite.of(site))})
    config.available_features = config.features
    for parent in [*reversed(folder.parents), folder]:
        if parent.is_relative_to(site.test_source_root) and (parent / "lit.local.cfg").exists():
            evaluate(config, parent / "lit.local.cfg")
    return Suite.of(config)


def find_tests(build: Path | None, path: Path) -> list[Path]:
    """The file, or the tests that lit would find in the folder."""
    site = site_config(find_config(build, path.resolve()))
    if not path.is_dir():
        return [path]
    files = (file for file in sorted(path.rglob("*")) if file.suffix in site.suffixes and file.is_file())
    return [file for file in files if not set(file.relative_to(path).parts) & set(site.excludes)]

"""A test's RUN lines: reading them as lit does, and running them to get what FileCheck would see."""

import argparse
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from update_checks.source import LIT_DIRECTIVE, Source, UpdateError
from update_checks.suite import Suite

TIMEOUT_SECONDS = 600
PIPE_TO_FILECHECK = re.compile(r"(.*[^|])\|\s*FileCheck\s((?:[^|&;'\"]|'[^']*'|\"[^\"]*\")*)")

FILECHECK_FLAGS = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
FILECHECK_FLAGS.add_argument(
    "--check-prefixes", "--check-prefix", "-check-prefixes", "-check-prefix", action="append", default=[]
)
FILECHECK_FLAGS.add_argument("--match-full-lines", "-match-full-lines", action="store_true")
FILECHECK_FLAGS.add_argument("--allow-unused-prefixes", "-allow-unused-prefixes", action="store_true")


@dataclass(frozen=True)
class Run:
    """A RUN line. Unless it ends in `| FileCheck %s`, it has no prefixes and `command` is all of it."""

    line: int
    command: str
    filecheck: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    matches_full_lines: bool = False
    allows_unused_prefixes: bool = False


def is_end_mark(line: str) -> bool:
    return line.rstrip().endswith("END.") and not LIT_DIRECTIVE.search(line)


def directives(source: Source) -> Iterator[tuple[int, str, str]]:
    """The first line, keyword and text of each directive, with its continuation lines joined."""
    start, text = None, ""
    for number, line in enumerate(source.lines):
        if match := LIT_DIRECTIVE.search(line):
            start = number if start is None else start
            text += match[2].rstrip()
            if text.endswith("\\"):
                text = text[:-1]
            else:
                yield start, match[1], text.strip()
                start, text = None, ""
        elif is_end_mark(line):
            break
    if start is not None:
        raise UpdateError("this line ends in '\\', but nothing continues it", start)


def unread_run_lines(source: Source) -> list[int]:
    """The RUN lines after lit's end mark, which the tests that aco-run writes have."""
    end = next((number for number, line in enumerate(source.lines) if is_end_mark(line)), len(source.lines))
    return [number for number in range(end, len(source.lines)) if re.match(r"\s*(;|//)\s*RUN:", source.lines[number])]


class Script:
    """The RUN lines of a text, which need not be the file's yet: `%s` is a copy in a scratch folder."""

    def __init__(self, source: Source, path: Path, suite: Suite, scratch: Path) -> None:
        self.suite = suite
        self.scratch = scratch
        self.copy = scratch / "source" / re.sub(r"[^\w.+-]", "_", path.name)
        self.copy.parent.mkdir(parents=True)
        self.copy.write_bytes(source.encoded())
        if source.is_glsl and any("#include" in line for line in source.lines):
            for neighbour in path.resolve().parent.iterdir():
                if neighbour.name != self.copy.name:
                    self.copy.with_name(neighbour.name).symlink_to(neighbour)
        folder = shlex.quote(str(path.resolve().parent))
        self.paths = {"%s": str(self.copy), "%S": folder, "%p": folder, "%t": str(scratch / "tmp")}
        self.runs = list(self.parse(source))
        self.prepared = 0

    def parse(self, source: Source) -> Iterator[Run]:
        defined: dict[str, str] = {}
        for line, keyword, text in directives(source):
            if keyword == "RUN":
                yield self.parse_run(line, self.expand(text, defined))
            else:
                name, _, value = text.partition("=")
                defined[name.strip()] = value.strip()

    def expand(self, text: str, defined: dict[str, str]) -> str:
        text = text.replace("%%", "\0")
        for name, value in reversed(defined.items()):
            text = text.replace(name, value.replace("%%", "\0"))
        for pattern, value in self.suite.substitutions:
            text = re.sub(pattern, value.replace("\\", "\\\\").replace("%%", "\0"), text)
        return re.sub("%[sSpt]", lambda match: self.paths[match[0]], text).replace("\0", "%")

    def parse_run(self, line: int, text: str) -> Run:
        match = PIPE_TO_FILECHECK.fullmatch(text)
        if not match:
            return Run(line, text)
        try:
            arguments = shlex.split(match[2])
            flags, _ = FILECHECK_FLAGS.parse_known_args(arguments)
        except (ValueError, argparse.ArgumentError) as error:
            raise UpdateError(f"FileCheck's arguments cannot be read: {error}", line) from error
        if str(self.copy) not in arguments:
            return Run(line, text)
        prefixes = tuple(prefix for names in flags.check_prefixes for prefix in names.split(",")) or ("CHECK",)
        return Run(line, match[1], tuple(arguments), prefixes, flags.match_full_lines, flags.allow_unused_prefixes)

    def execute(self, arguments: list[str], line: int, text: str = "") -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                arguments,
                input=text,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                cwd=self.scratch,
                env=self.suite.environment,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise UpdateError(f"this RUN line did not end within {TIMEOUT_SECONDS} seconds", line) from error

    def shell(self, command: str, line: int) -> subprocess.CompletedProcess[str]:
        settings = [run.command for run in self.runs if run.line < line and run.command.startswith(("cd ", "export "))]
        return self.execute(["bash", "-o", "pipefail", "-c", "\n".join([*settings, command])], line)

    def prepare(self, run: Run) -> None:
        """Runs the earlier lines that may write files, each once. Whether they pass is for lit to say."""
        while self.runs[self.prepared].line < run.line:
            earlier = self.runs[self.prepared]
            self.prepared += 1
            if re.search(rf"{re.escape(self.paths['%t'])}|>(?!&)|\s-o\s", earlier.command):
                self.shell(earlier.command, earlier.line)

    def output(self, run: Run) -> str:
        """What the line sends to FileCheck."""
        self.prepare(run)
        result = self.shell(run.command, run.line)
        if result.returncode != 0:
            said = self.readable(result.stderr or result.stdout)
            raise UpdateError(f"this RUN line fails with status {result.returncode}\n{said}", run.line)
        return result.stdout

    def complaint(self, run: Run, output: str) -> str | None:
        """What FileCheck says against the output, if it fails."""
        result = self.execute(["FileCheck", "--dump-input=never", *run.filecheck], run.line, output)
        return self.readable(result.stderr) if result.returncode != 0 else None

    def readable(self, text: str) -> str:
        return text.replace(f"{self.copy.parent}/", "").rstrip()

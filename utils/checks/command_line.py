"""Writes and refreshes the FileCheck lines of tests. Hand-written checks stay; see docs/writing-tests.md."""

import argparse
import difflib
import sys
from pathlib import Path

from checks.source import Source, UpdateError, message
from checks.suite import find_tests, load_suite, newest_build
from checks.update import update


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="update-checks", description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path, metavar="TEST", help="a test, or a folder of tests")
    parser.add_argument("--build", type=Path, metavar="FOLDER", help="default: the build*/ with the newest aco-run")
    parser.add_argument("--check", action="store_true", help="write nothing; print a diff, and fail if there is one")
    parser.add_argument("--replace", metavar="PREFIX,...", help="replace the hand-written checks with these prefixes")
    parser.add_argument("--no-pass-off", action="store_true", help="do not try each test with its pass turned off")
    return parser.parse_args()


def process(path: Path, arguments: argparse.Namespace) -> bool:
    """Updates or checks one test, and tells whether it is now up to date."""
    suite = load_suite(arguments.build, path.resolve().parent)
    old = source = Source.read(path)
    if arguments.replace:
        source = source.without_written_checks(arguments.replace.split(","))
    outcome = update(path, source, suite, try_without_pass=not arguments.no_pass_off)

    for line, text in outcome.warnings:
        print(message(path, line, "warning", text), file=sys.stderr)
    if outcome.source == old:
        if not outcome.has_generated_checks and path in arguments.tests:
            hint = "no RUN line that ends in '| FileCheck %s' lacks checks or has generated ones; see --replace"
            print(message(path, None, "note", hint), file=sys.stderr)
        return True
    if arguments.check:
        print(*difflib.unified_diff(old.lines, outcome.source.lines, str(path), str(path), lineterm=""), sep="\n")
        return False
    outcome.source.write(path)
    print(f"updated {path}", flush=True)
    return True


def main() -> int:
    arguments = parse_arguments()
    sys.stdout.reconfigure(errors="surrogateescape")  # type: ignore[union-attr]
    try:
        arguments.build = (arguments.build or newest_build()).resolve()
        paths = [test for path in arguments.tests for test in find_tests(arguments.build, path)]
    except UpdateError as error:
        print(f"update-checks: error: {error}", file=sys.stderr)
        return 2

    status = 0
    for path in paths:
        try:
            if process(path, arguments):
                continue
        except UpdateError as error:
            print(message(path, error.line, "error", error), file=sys.stderr)
        except OSError as error:
            print(message(Path(error.filename or path), None, "error", error.strerror), file=sys.stderr)
        status = 1
    return status

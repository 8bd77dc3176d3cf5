"""Writes and refreshes the FileCheck lines of tests. Hand-written checks stay; see docs/writing-tests.md."""

import argparse
import difflib
import io
import sys
from pathlib import Path

from update_checks.from_log import Request, test_from_log
from update_checks.gpu_lists import split_gpus
from update_checks.script import unread_run_lines
from update_checks.source import Source, UpdateError, message
from update_checks.suite import find_tests, load_suite
from update_checks.update import update, without_written_checks


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path, metavar="TEST", help="a test, or a folder of tests")
    parser.add_argument("--build", type=Path, metavar="FOLDER", help="in a checkout; default: the newest build*/")
    parser.add_argument("--check", action="store_true", help="write nothing; print a diff, and fail if there is one")
    parser.add_argument("--replace", metavar="PREFIX,...", help="replace the hand-written checks with these prefixes")
    parser.add_argument("--no-pass-off", action="store_true", help="do not try each test with its pass turned off")
    parser.add_argument("--split-gpus", action="store_true", help="turn a list of GPUs into a RUN line for each")
    group = parser.add_argument_group("creating TEST from a shader of a log")
    group.add_argument("--from-log", type=Path, metavar="LOG", help="a log from RADV")
    group.add_argument("--pass", dest="pass_name", metavar="PASS", help="the pass to test")
    group.add_argument("--gfx", metavar="GPU,...", help="the log's GPU, and others to test on")
    group.add_argument("--shader", metavar="N|REGEX", help="as for aco-run")
    group.add_argument("--start-after", metavar="PASS", help="picks the log's dump, as for aco-run")

    arguments = parser.parse_args()
    if arguments.from_log and not (arguments.pass_name and arguments.gfx and len(arguments.tests) == 1):
        parser.error("--from-log needs --pass, --gfx and one TEST")
    if not arguments.from_log and (arguments.pass_name or arguments.gfx or arguments.shader or arguments.start_after):
        parser.error("--pass, --gfx, --shader and --start-after need --from-log")
    return arguments


def process(path: Path, arguments: argparse.Namespace) -> bool:
    """Updates or checks one test, and tells whether it is now up to date."""
    suite = load_suite(arguments.build, path.resolve().parent)
    if not arguments.from_log:
        old = source = Source.read(path)
    elif path.exists():
        raise UpdateError("the file exists, and --from-log only creates tests")
    else:
        old = Source(())
        request = Request(
            arguments.from_log, arguments.pass_name, arguments.gfx, arguments.shader, arguments.start_after
        )
        source = test_from_log(request, suite)
    if arguments.replace:
        source = without_written_checks(path, source, suite, arguments.replace.split(","))
    if arguments.split_gpus or arguments.from_log:
        source = split_gpus(path, source, suite)
    outcome = update(path, source, suite, try_without_pass=not arguments.no_pass_off)

    if path in arguments.tests:
        outcome.warnings += [(line, "lit does not read a RUN line after 'END.'") for line in unread_run_lines(old)]
    for line, text in outcome.warnings:
        print(message(path, line, "warning", text), file=sys.stderr)
    if outcome.source == old:
        if not outcome.has_generated_checks and path in arguments.tests:
            hint = "no RUN line that ends in '| FileCheck %s' lacks checks or has generated ones; see --replace"
            print(message(path, None, "note", hint), file=sys.stderr)
        return True
    if arguments.check:
        diff = difflib.unified_diff(old.lines, outcome.source.lines, str(path), str(path), lineterm="")
        print("\n".join(diff))
        return False
    outcome.source.write(path)
    print(f"{'created' if arguments.from_log else 'updated'} {path}", flush=True)
    return True


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = parse_arguments()
    try:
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

"""What `lit --update-tests` calls when a RUN line fails."""

from pathlib import Path
from typing import Any

from update_checks.source import Source, UpdateError, message
from update_checks.suite import Suite
from update_checks.update import update


def update_failed_test(_result: Any, test: Any, *_commands: Any) -> str | None:
    """Returns what lit shall print, or None if the test has nothing to update."""
    path = Path(test.getSourcePath())
    try:
        source = Source.read(path)
        outcome = update(path, source, Suite.of(test.config))
        if outcome.source == source:
            return None
        outcome.source.write(path)
    except UpdateError as error:
        return message(path, error.line, "error", error)
    return "\n".join([*(message(path, line, "warning", text) for line, text in outcome.warnings), f"updated {path}"])

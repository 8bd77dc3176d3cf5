"""Chooses the prefixes that a case's checks get, so that RUN lines with equal output share them."""

from itertools import zip_longest

from update_checks.patterns import Block
from update_checks.script import Run
from update_checks.source import UpdateError


def assign(runs: list[Run], wanted: dict[Run, Block], place: str) -> dict[str, list[Run]]:
    """Gives each run in `wanted` one prefix, all of whose users want the same block. It prefers wide ones."""
    users: dict[str, list[Run]] = {}
    for run in runs:
        for prefix in run.prefixes:
            users.setdefault(prefix, []).append(run)
    usable = [prefix for prefix, group in users.items() if len({wanted.get(run) for run in group}) == 1]
    usable.sort(key=lambda prefix: -len(users[prefix]))

    def cover(left: list[Run]) -> list[str] | None:
        if not left:
            return []
        for prefix in usable:
            if left[0] in users[prefix] and all(run in left for run in users[prefix]):
                rest = cover([run for run in left if run not in users[prefix]])
                if rest is not None:
                    return [prefix, *rest]
        return None

    chosen: list[str] = []
    for block in dict.fromkeys(wanted.values()):
        group = [run for run in wanted if wanted[run] == block]
        found = cover(group)
        if found is None:
            stuck = next((run for run in group if not set(run.prefixes) & set(usable)), group[0])
            raise conflict(stuck, users, wanted, place)
        chosen += found
    return {prefix: users[prefix] for prefix in chosen}


def conflict(run: Run, users: dict[str, list[Run]], wanted: dict[Run, Block], place: str) -> UpdateError:
    advice = f"give it a prefix of its own, as in --check-prefixes={','.join(run.prefixes)},NAME"
    for prefix in reversed(run.prefixes):
        for other in users[prefix]:
            if wanted.get(other) == wanted[run]:
                continue
            start = f"this RUN line shares {prefix} with line {other.line + 1}"
            if other not in wanted:
                return UpdateError(f"{start}, which has hand-written checks or no output{place}; {advice}", run.line)
            pair = next(pair for pair in zip_longest(wanted[run], wanted[other]) if pair[0] != pair[1])
            ours, theirs = (pattern.text if pattern else "(nothing more)" for pattern in pair)
            return UpdateError(
                f"{start}, but their outputs differ{place}; {advice}\n  here:  {ours}\n  there: {theirs}", run.line
            )
    return UpdateError(f"this RUN line's prefixes overlap with those of others; {advice}", run.line)

"""Turns a tool's output into FileCheck patterns that do not depend on the numbers of temporaries."""

import re
from collections import Counter
from dataclasses import dataclass

from update_checks.source import SEPARATOR

HEADING = re.compile(r"; (gfx=\S+) shader=(\d+)(?: file=.*)?")
# What only repeats the command line or the input, and would keep GPUs from sharing their checks.
BOILERPLATE = re.compile(r"\.(?:version|gfx|wave|after|workgroup|wgp|text|globl|p2align|type|fill)\b|ACO shader stage:")
# In ACO IR, "%0:exec" is no temporary. In NIR, "%0" is a value like any other, and a swizzle may follow.
TEMPORARY = r"%(?:[1-9][0-9]*|0(?!:))(?!\w|\.[^a-z])"
DEFINITION = re.compile(r"(?:^|:: )([^=]*) = (\w+)")
NIR_DEFINITION = re.compile(rf"(?:(?:div|con) +)?[\dx]+ +({TEMPORARY}) = (?:\(\w+\)|@)?(\w+)")
# What FileCheck would take for syntax, and the ends of the words that lit and --verify-diagnostics look for.
SPECIAL = (
    r"\{(?=\{|%|$)|(?<=\{)\{|\[(?=\[|%)|(?<=\[)\["
    r"|(?:(?<=RUN)|(?<=DEFINE)|(?<=XFAIL)|(?<=REQUIRES)|(?<=UNSUPPORTED)|(?<=ALLOW_RETRIES)):|(?<=END)\.|(?<=expected)-(?=[enw])"
)
# FileCheck matches a variable on the line that defines it with a back-reference, which has one digit.
LAST_BACK_REFERENCE = 9


@dataclass(frozen=True)
class Pattern:
    suffix: str
    text: str

    def line(self, prefix: str, anchored: bool) -> str:
        """`anchored` says that FileCheck runs with --match-full-lines, so that the pattern need not say so."""
        if self.suffix == "-EMPTY":
            return f"{prefix}-EMPTY:"
        start = "{{.*}} " if anchored and self.text.startswith("shader=") else ""
        return f"{prefix}{self.suffix}: {start}{self.text}{'' if anchored else '{{$}}'}"


Block = tuple[Pattern, ...]


def variable_names(lines: list[str]) -> dict[str, str]:
    """Names each temporary for the opcode that defines it, so that a new instruction renames few others."""
    stems: dict[str, str] = {}
    for line in lines:
        if value := NIR_DEFINITION.match(line):
            stems.setdefault(value[1], re.sub(r"^load_|_amd$", "", value[2]).upper())
        for results, opcode in DEFINITION.findall(line):
            stem = re.sub(r"^[vsp]_|(_[biuf]\d+)+$", "", opcode).upper().replace("PARALLELCOPY", "COPY")
            for temporary, scc in re.findall(rf"({TEMPORARY})(:scc)?", results):
                stems.setdefault(temporary, "SCC" if scc else stem if stem[:1].isalpha() else "T")
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for temporary in dict.fromkeys(re.findall(TEMPORARY, "\n".join(lines))):
        stem = stems.get(temporary, "T")
        counts[stem] += 1
        names[temporary] = stem if counts[stem] == 1 else f"{stem}_{counts[stem]}"
    return names


class Generaliser:
    """Makes the patterns of one result. The first mention of a temporary defines its variable."""

    def __init__(self, lines: list[str], scratch: str) -> None:
        self.names = variable_names(lines)
        self.defined: set[str] = set()
        self.token = re.compile(
            rf"(?P<temporary>{TEMPORARY})|(?P<path>{re.escape(scratch)}/(?:source/[\w.+-]+|tmp)?)|{SPECIAL}"
        )

    def pattern(self, line: str) -> str:
        groups = 0
        group_of: dict[str, int] = {}

        def replace(match: re.Match[str]) -> str:
            nonlocal groups
            text = match[0]
            if text in self.defined and group_of.get(text, 0) <= LAST_BACK_REFERENCE:
                return f"[[{self.names[text]}]]"
            groups += 1
            if not match["temporary"]:
                return "{{.*}}" if match["path"] else "{{[" + text + "]}}"
            if text in self.defined:
                return "{{%[0-9]+}}"
            self.defined.add(text)
            group_of[text] = groups
            return f"[[{self.names[text]}:%[0-9]+]]"

        return self.token.sub(replace, line)


def result_patterns(label: str | None, lines: list[str], scratch: str) -> list[Pattern]:
    generaliser = Generaliser(lines, scratch)
    patterns = [Pattern("-LABEL", generaliser.pattern(label))] if label else []
    while lines and not lines[-1]:
        lines = lines[:-1]
    follows = False
    for line in lines:
        if BOILERPLATE.match(line) or not (line or follows):
            follows = False
        elif not line:
            patterns.append(Pattern("-EMPTY", ""))
        else:
            patterns.append(Pattern("-NEXT" if follows else "", generaliser.pattern(line)))
            follows = True
    return patterns


def blocks(output: str, case_count: int, is_split: bool, scratch: str) -> list[Block]:
    """The patterns for each case. They keep the order of the output, so what belongs to no case goes in the last."""
    results: list[tuple[re.Match[str] | None, list[str]]] = [(None, [])]
    for line in output.split("\n"):
        if heading := HEADING.fullmatch(line):
            results.append((heading, []))
        elif not SEPARATOR.fullmatch(line):
            results[-1][1].append(line.strip(" \t"))

    headings = [heading for heading, _ in results if heading]
    has_one_gpu = len({heading[1] for heading in headings}) == 1
    cases: list[list[Pattern]] = [[] for _ in range(case_count)]
    case = 0 if is_split and headings else case_count - 1
    for heading, lines in results:
        label = None
        if heading:
            case = min(max(case, int(heading[2])), case_count - 1)
            label = f"shader={heading[2]}" if has_one_gpu and "file=" not in heading[0] else heading[0]
        cases[case] += result_patterns(label, lines, scratch)
    return [tuple(case) for case in cases]

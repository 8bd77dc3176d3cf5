"""Reads and checks the optimiser's rules, compiler/opt/rules/*.rules. Their syntax is in docs/optimiser.md."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opcode_table import Row, TableError

Opcodes = dict[str, Row]


@dataclass(frozen=True)
class Node:
    kind: str  # Operation, Variable, Number, Constant or Exec.
    text: str  # The opcode, the name, the constant, or the C++ that computes a number.
    sources: tuple["Node", ...] = ()
    label: str = ""
    neg: bool = False
    abs: bool = False
    may_be_shared: bool = False

    def walk(self) -> Iterator["Node"]:
        yield self
        for source in self.sources:
            yield from source.walk()


@dataclass(frozen=True)
class Rule:
    location: str
    name: str
    pattern: Node
    result: Node
    condition: str


class TreeReader:
    TOKEN = re.compile(r"\s*(\[[^\]]*\]|-?\d[\w.]*|\w+|\S)")

    def __init__(self, text: str, opcodes: Opcodes) -> None:
        self.tokens: list[str] = self.TOKEN.findall(text)[::-1]
        self.opcodes = opcodes

    def accept(self, token: str) -> bool:
        found = self.tokens[-1:] == [token]
        if found:
            self.tokens.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ValueError(f"expected '{token}'")

    def take(self) -> str:
        if not self.tokens:
            raise ValueError("the text ends too early")
        return self.tokens.pop()

    def whole(self) -> Node:
        node = self.node()
        if self.tokens:
            raise ValueError(f"unexpected '{self.tokens[-1]}'")
        return node

    def node(self) -> Node:
        if self.accept("-"):
            return replace(self.node(), neg=True)
        if self.accept("|"):
            inner = self.node()
            self.expect("|")
            return replace(inner, abs=True)
        if self.accept("*"):
            return replace(self.node(), may_be_shared=True)
        if self.accept("#"):
            return Node("Number", self.take())
        word = self.take()
        if self.accept(":"):
            return replace(self.node(), label=word)
        if self.accept("("):
            return self.operation(word)
        if word.startswith("["):
            return Node("Number", word[1:-1])
        return Node("Exec" if word == "exec" else "Variable" if word.isidentifier() else "Constant", word)

    def operation(self, name: str) -> Node:
        sources = [self.node()]
        while self.accept(","):
            sources.append(self.node())
        self.expect(")")
        if name not in self.opcodes:
            raise ValueError(f"there is no opcode '{name}'")
        if len(sources) != len(self.opcodes[name].operands):
            raise ValueError(f"{name} has {len(self.opcodes[name].operands)} operands")
        return Node("Operation", name, tuple(sources))


def expand_choices(text: str) -> Iterator[str]:
    """A row for each alternative. All `{a|b}` go in step, and `$` repeats the first."""
    groups = [[c.replace("\\|", "|") for c in re.split(r"(?<!\\)\|", g)] for g in re.findall(r"\{(.*?)\}", text)]
    if len({len(group) for group in groups}) > 1:
        raise ValueError("every {...} of a row needs as many alternatives")
    between = re.split(r"\{.*?\}", text)
    for choices in zip(*groups, strict=True) if groups else [()]:
        row = "".join(itertools.chain.from_iterable(zip(between, [*choices, ""], strict=True)))
        yield row.replace("$", choices[0]) if choices else row


def parse_rule(location: str, text: str, opcodes: Opcodes) -> Rule:
    parts = re.fullmatch(r"([\w-]+): (.*?) => (.*?)(?: if (.*))?", text)
    if not parts:
        raise ValueError("a row is 'name: pattern => result', and perhaps 'if condition'")
    pattern, result = (TreeReader(parts[i], opcodes).whole() for i in (2, 3))
    if pattern.kind != "Operation" or any(source.sources for source in result.sources):
        raise ValueError("a pattern is an operation, and a result is at most one")
    kinds = {node.text: node.kind for node in pattern.walk()}

    def resolve(node: Node) -> Node:
        if node.kind == "Variable" and node.text not in kinds:
            raise ValueError(f"the pattern has no '{node.text}'")
        kind = kinds[node.text] if node.kind == "Variable" else node.kind
        return replace(node, kind=kind, sources=tuple(map(resolve, node.sources)))

    return Rule(location, parts[1], pattern, resolve(result), parts[4] or "")


def read_rules(directory: Path, opcodes: Opcodes) -> list[Rule]:
    rules: dict[str, Rule] = {}
    for path in sorted(directory.glob("*.rules")):
        text = path.read_text()
        # An indented line continues a row.
        for row in re.finditer(r"^[^#\s].*(?:\n[ ]+\S.*)*", text, re.M):
            location = f"{path}:{text.count(chr(10), 0, row.start()) + 1}"
            try:
                for line in expand_choices(" ".join(row[0].split())):
                    rule = parse_rule(location, line, opcodes)
                    if rules.setdefault(rule.name, rule) is not rule:
                        raise ValueError(f"'{rule.name}' is also at {rules[rule.name].location}")
            except ValueError as error:
                raise TableError(f"{location}: error: {error}") from None
    return list(rules.values())

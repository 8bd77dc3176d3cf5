"""Reads and checks the optimiser's rules, compiler/opt/rules/*.rules. Their syntax is in docs/optimiser.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from opcode_table import Row
from rule_text import Tokens, read_rows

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
    name: str
    pattern: Node
    result: Node
    condition: str


class TreeReader(Tokens):
    def __init__(self, text: str, opcodes: Opcodes) -> None:
        super().__init__(text)
        self.opcodes = opcodes

    def whole(self) -> Node:
        node = self.node()
        self.expect_end()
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


def parse_rule(text: str, opcodes: Opcodes) -> Rule:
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

    return Rule(parts[1], pattern, resolve(result), parts[4] or "")


def read_rules(directory: Path, opcodes: Opcodes) -> list[Rule]:
    return read_rows(directory.glob("*.rules"), lambda text: parse_rule(text, opcodes))

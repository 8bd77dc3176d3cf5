"""Reads and checks the rules of NIR, compiler/nir/rules/*.rules. Their syntax is in docs/nir-rules.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rule_text import Tokens, read_rows

PASSES = ("algebraic", "late-algebraic", "lower-flrp", "lower-alu")
LIBERTIES = {"zeros": "SignedZeros", "nan": "Nan", "rounding": "Rounding"}
CONVERSION = re.compile(r"([bfiu]2[fiu])(8|16|32|64)?")
TRUTHS = {"true": "-1", "false": "0"}


@dataclass(frozen=True)
class Operation:
    """A row of alu.def. Its sizes are 0 where they are shared, and the result's comes first."""

    sizes: tuple[int, ...]
    gives_float: bool
    commutes: bool


Operations = dict[str, Operation]


@dataclass(frozen=True)
class Node:
    kind: str  # Operation, Variable, Number, Integer, Float or Computed.
    text: str  # The operation, the name, the literal, or the C++ that computes a number.
    sources: tuple["Node", ...] = ()
    bits: int = 0
    label: str = ""
    may_be_shared: bool = False

    @property
    def name(self) -> str:
        return self.text if self.kind in ("Variable", "Number") else self.label

    def walk(self) -> Iterator["Node"]:
        yield self
        for source in self.sources:
            yield from source.walk()


@dataclass(frozen=True)
class Rule:
    name: str
    pattern: Node
    result: Node
    liberties: tuple[str, ...]
    condition: str


def read_operations(path: Path) -> Operations:
    """The operations that go component by component."""
    operations = {}
    for name, signature, rest in re.findall(r'^OP\((\w+), "([^"x]*)"(.*)\)', path.read_text(), re.M):
        sizes = tuple(int(slot[1:] or 0) for slot in signature.replace("=", "").split())
        operations[name] = Operation(sizes, signature.startswith("f"), "Commutes" in rest)
    return operations


class TreeReader(Tokens):
    def __init__(self, text: str, operations: Operations) -> None:
        super().__init__(text)
        self.operations = operations
        self.definitions: dict[str, Node] = {}

    def whole(self) -> Node:
        node = self.node()
        self.expect_end()
        return node

    def read_definitions(self) -> dict[str, Node]:
        while self.tokens:
            name = self.take()
            self.expect("=")
            self.definitions[name] = self.node()
            if self.tokens:
                self.expect(",")
        return self.definitions

    def node(self) -> Node:
        if self.accept("*"):
            return replace(self.node(), may_be_shared=True)
        if self.accept("#"):
            return replace(self.node(), kind="Number")
        word = self.take()
        if self.accept(":"):
            return replace(self.node(), label=word)
        bits = int(self.take()) if self.accept("@") else 0
        if self.accept("("):
            return self.operation(word, bits)
        if word.startswith("["):
            return Node("Computed", word[1:-1], bits=bits)
        if word.isidentifier() and word not in TRUTHS:
            return self.definitions.get(word, Node("Variable", word, bits=bits))
        if word in TRUTHS:
            return Node("Integer", TRUTHS[word], bits=1)
        return (
            Node("Float", str(float(word)), bits=bits) if "." in word else Node("Integer", str(int(word, 0)), bits=bits)
        )

    def operation(self, name: str, bits: int) -> Node:
        sources = [self.node()]
        while self.accept(","):
            sources.append(self.node())
        self.expect(")")
        # The conversion to 32 bits stands for all of its kind.
        if conversion := CONVERSION.fullmatch(name):
            name, bits = conversion[1] + "32", int(conversion[2] or bits)
        if name not in self.operations:
            raise ValueError(f"there is no operation '{name}' on single components")
        if len(sources) != len(self.operations[name].sizes) - 1:
            raise ValueError(f"{name} has {len(self.operations[name].sizes) - 1} sources")
        return Node("Operation", name, tuple(sources), bits)


class Sizes:
    """Which nodes of a rule must have the same size. A class is named by its number of bits, if that is fixed."""

    def __init__(self, rule: Rule, operations: Operations) -> None:
        self.parents: dict[object, object] = {}
        self.operations = operations
        self.visit(rule.pattern, "pattern")
        self.visit(rule.result, "result")
        self.join("pattern", "result")

    def class_of(self, key: object) -> object:
        while key in self.parents:
            key = self.parents[key]
        return key

    def join(self, first: object, second: object) -> None:
        first, second = sorted(map(self.class_of, (first, second)), key=lambda key: isinstance(key, int))
        if first != second and isinstance(first, int):
            raise ValueError(f"a value would have both {first} and {second} bits")
        if first != second:
            self.parents[first] = second

    def visit(self, node: Node, place: str) -> None:
        """The place of a source is that of its reader, a dot and its position."""
        if node.bits:
            self.join(place, node.bits)
        if node.name:
            self.join(place, ("name", node.name))
        if not node.sources:
            return
        result, *sources = self.operations[node.text].sizes
        if not CONVERSION.fullmatch(node.text):
            self.join(place, result or ("shared", place))
        for position, (source, bits) in enumerate(zip(node.sources, sources, strict=True)):
            self.join(f"{place}.{position}", 1 if node.text.startswith("b2") else bits or ("shared", place))
            self.visit(source, f"{place}.{position}")

    def annotate(self, node: Node, place: str, models: dict[object, int]) -> Node:
        """Fills in `bits`: a fixed size, or minus one less the slot that has the same size, or else 0."""
        key = self.class_of(place)
        sources = tuple(self.annotate(source, f"{place}.{i}", models) for i, source in enumerate(node.sources))
        return replace(node, sources=sources, bits=key if isinstance(key, int) else -1 - models.get(key, -1))


def slots_of(pattern: Node) -> list[str]:
    """The names of what a match holds. The first is the value that is replaced."""
    return ["root", *dict.fromkeys(node.name for node in pattern.walk() if node.name)]


def with_sizes(rule: Rule, operations: Operations) -> Rule:
    sizes = Sizes(rule, operations)
    sizes.join("pattern", ("name", "root"))
    models: dict[object, int] = {}
    for slot, name in enumerate(slots_of(rule.pattern)):
        models.setdefault(sizes.class_of(("name", name)), slot)
    result = sizes.annotate(rule.result, "result", models)
    for node in result.walk():
        if not node.bits:
            raise ValueError(f"nothing gives '{node.text}' a size")
    return replace(rule, pattern=sizes.annotate(rule.pattern, "pattern", models), result=result)


def parse_rule(text: str, operations: Operations) -> Rule:
    parts = re.fullmatch(r"([\w-]+): (.*?) => (.*?)(?: where (.*?))?(?: ignoring (.*?))?(?: if (.*))?", text)
    if not parts:
        raise ValueError("a row is 'name: pattern => result', and perhaps 'where', 'ignoring' and 'if'")
    pattern = TreeReader(parts[2], operations).whole()
    reader = TreeReader(parts[3], operations)
    reader.definitions = TreeReader(parts[4] or "", operations).read_definitions()
    result = reader.whole()
    if pattern.kind != "Operation" or any(node.kind == "Computed" for node in pattern.walk()):
        raise ValueError("a pattern is an operation, and computes nothing")
    names = [node.name for node in pattern.walk()]
    if any(node.label and names.count(node.label) > 1 for node in pattern.walk()):
        raise ValueError("a pattern names an operation only once")
    for node in result.walk():
        if node.name and node.name not in slots_of(pattern)[1:]:
            raise ValueError(f"the pattern has no '{node.name}'")
    words = parts[5].split(", ") if parts[5] else []
    for word in words:
        if word not in LIBERTIES:
            raise ValueError(f"a rule can ignore {', '.join(LIBERTIES)}, but not '{word}'")
    liberties = [LIBERTIES[word] for word in words]
    if operations[pattern.text].gives_float != (bool(result.sources) and operations[result.text].gives_float):
        liberties.append("Flushing")
    return with_sizes(Rule(parts[1], pattern, result, tuple(liberties), parts[6] or ""), operations)


def read_rules(nir_folder: Path, operations: Operations) -> dict[str, list[Rule]]:
    """The rules of each pass, from the files whose names start with the pass's."""
    return {
        name: read_rows((nir_folder / "rules").glob(f"{name}*.rules"), lambda text: parse_rule(text, operations))
        for name in PASSES
    }

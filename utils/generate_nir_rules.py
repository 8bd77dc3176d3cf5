#!/usr/bin/env python3
"""Turns the rules of NIR into C++: generate_nir_rules.py NIR_FOLDER OUTPUT_FILE. Without a file, lists their names."""

import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nir_rule_table import Node, Operations, Rule, read_operations, read_rules, slots_of
from opcode_table import TableError

MODIFIERS = ("fneg", "fabs")


def size_fields(node: Node) -> list[str]:
    return [f".bits = {node.bits}"] if node.bits > 0 else [f".model = {-1 - node.bits}"] if node.bits else []


def value_fields(node: Node) -> list[str]:
    if node.kind == "Operation":
        return [f".op = {node.text}"]
    if node.kind == "Float":
        return [f".value = std::bit_cast<uint64_t>({node.text})"]
    return [f".value = {int(node.text) % (1 << 64):#x}"] if node.kind == "Integer" else []


def required_op(node: Node) -> str:
    return {"Operation": node.text, "Variable": "any_op"}.get(node.kind, "load_const")


class RuleWriter:
    def __init__(self, rule: Rule, operations: Operations) -> None:
        self.rule = rule
        self.operations = operations
        self.slots = slots_of(rule.pattern)
        self.numbers = {node.text for node in rule.pattern.walk() if node.kind == "Number"}
        self.steps: list[Node] = []
        self.result = self.slot_of(rule.result)
        self.adds_work = sum(map(self.is_work, self.steps)) > 1

    def is_work(self, step: Node) -> bool:
        is_constant = all(node.text in self.numbers for node in step.walk() if node.kind == "Variable")
        return not is_constant and step.text not in MODIFIERS

    def slot_of(self, node: Node) -> int:
        """A part of the result becomes a step after those of its sources, unless an equal one is there."""
        if node.name:
            return self.slots.index(node.name)
        if node not in self.steps:
            for source in node.sources:
                self.slot_of(source)
            self.steps.append(node)
        return len(self.slots) + self.steps.index(node)

    def orders(self, node: Node) -> Iterator[Node]:
        """The tree with its commuting sources in every order that could match differently."""
        if not node.sources:
            yield node
            return
        mentions = [each.name for each in self.rule.pattern.walk()] + re.findall(r"\w+", self.rule.condition)
        is_symmetric = all(each.kind == "Variable" and mentions.count(each.text) == 1 for each in node.sources[:2])
        commutes = self.operations[node.text].commutes and not is_symmetric and node.sources[0] != node.sources[1]
        for sources in itertools.product(*map(self.orders, node.sources)):
            yield replace(node, sources=sources)
            if commutes:
                yield replace(node, sources=(sources[1], sources[0], *sources[2:]))

    def pattern_node(self, node: Node, is_root: bool) -> str:
        fields = [f".kind = {node.kind}", *size_fields(node)]
        if node.name:
            fields.append(f".slot = {self.slots.index(node.name)}")
        if node.sources and self.adds_work and not is_root and not node.may_be_shared:
            fields.append(".is_exclusive = true")
        return "{" + ", ".join(fields + value_fields(node)) + "}"

    def step_node(self, node: Node) -> str:
        fields = [f".kind = {node.kind}", *size_fields(node)]
        if node.sources:
            fields.append(f".sources = {{{', '.join(str(self.slot_of(source)) for source in node.sources)}}}")
        return "{" + ", ".join(fields + value_fields(node)) + "}"

    def check_body(self) -> str:
        """Empty if there is nothing to check or to compute."""
        lines = [f"if (!({self.rule.condition})) return false;"] if self.rule.condition else []
        lines += [f"set_number({self.slot_of(step)}, {step.text});" for step in self.steps if step.kind == "Computed"]
        words = set(re.findall(r"\w+", " ".join(lines)))
        names = [
            f"const auto {name} = {'number' if name in self.numbers else 'slot'}({slot});"
            for slot, name in enumerate(self.slots)
            if name in words
        ]
        return " ".join([*names, *lines, "return true;"]) if lines else ""


class TableWriter:
    def __init__(self, operations: Operations) -> None:
        self.operations = operations
        self.checks: list[str] = []
        self.tables: list[str] = []

    def array(self, element: str, name: str, items: list[str]) -> str:
        if items:
            self.tables.append(f"constexpr {element} {name}[] = {{{', '.join(items)}}};")
        return name if items else "{}"

    def add_rule(self, rule: Rule, name: str, tag: str) -> Iterator[tuple[str, str]]:
        """Yields the operation and the row of each of its patterns."""
        writer = RuleWriter(rule, self.operations)
        body = writer.check_body()
        if body:
            self.checks.append(f"  bool check_{tag}() {{ {body} }}  // {name}")
        check = f"[](Match& match) {{ return Conditions(match).check_{tag}(); }}" if body else "nullptr"
        steps = self.array("RuleNode", f"steps_{tag}", list(map(writer.step_node, writer.steps)))
        liberties = ", ".join(f"Liberty::{liberty}" for liberty in rule.liberties)
        fields = f'"{name}", {steps}, {len(writer.slots)}, {writer.result}, {{{liberties}}}, {check}'
        self.tables.append(f"constexpr Rule rule_{tag} = {{{fields}}};")
        self.tables.append(f"static_assert({len(writer.slots) + len(writer.steps)} <= max_slots);")
        for order, pattern in enumerate(writer.orders(rule.pattern)):
            nodes = [writer.pattern_node(node, node is pattern) for node in pattern.walk()]
            array = self.array("RuleNode", f"pattern_{tag}_{order}", nodes)
            sources = [*map(required_op, pattern.sources), "any_op", "any_op"][:3]
            yield pattern.text, f"{{{{{', '.join(sources)}}}, {array}, &rule_{tag}}}"

    def add_pass(self, name: str, rules: list[Rule]) -> None:
        word = name.replace("-", "_")
        rows = [
            row for i, rule in enumerate(rules) for row in self.add_rule(rule, f"{name}/{rule.name}", f"{word}_{i}")
        ]
        order = list(self.operations)
        self.array(
            "Pattern", f"{word}_patterns", [text for _, text in sorted(rows, key=lambda row: order.index(row[0]))]
        )

    def text(self) -> str:
        head = ["// Generated by utils/generate_nir_rules.py.", "class Conditions : public RuleTerms {", "public:"]
        return "\n".join([*head, "  using RuleTerms::RuleTerms;", *self.checks, "};", *self.tables, ""])


def main() -> None:
    folder = Path(sys.argv[1])
    operations = read_operations(folder / "ops" / "alu.def")
    try:
        passes = read_rules(folder, operations)
    except TableError as error:
        sys.exit(str(error))
    if len(sys.argv) == 2:
        print("\n".join(f"{name}/{rule.name}" for name, rules in passes.items() for rule in rules))
        return
    writer = TableWriter(operations)
    for name, rules in passes.items():
        writer.add_pass(name, rules)
    output = Path(sys.argv[2])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(writer.text())


if __name__ == "__main__":
    main()

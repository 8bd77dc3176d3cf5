"""Every lane computes what it would alone, whatever the nest of ifs, loops and jumps and the classes of its values.

Each seeded shader keeps variables of five sizes. Some are divergent, some uniform, and some uniform but in VGPRs, since
they went through a float. An interpreter that runs one lane at a time says what `out` must hold.
"""

# RUN: %python %s 0 12 aco-run --gfx=gfx6,gfx9,gfx10.3,gfx12
# RUN: %python %s 12 18 aco-run --gfx=gfx11 --wave=32 -O0
# RUN: %python %s 18 40 aco-run --nir-pipeline=mali --run-pass=mali-out-of-ssa

import random
import re
import subprocess
import sys
from collections.abc import Iterator

LANES = 8
SAME = 5
BITS = {"a": 32, "b": 32, "c": 32, "byte": 8, "half": 16, "wide": 64, "p": 1, "q": 1}
HEADER = f"""
.workgroup {LANES}
.buffer out u32[{LANES * len(BITS)}] = 0
.arg s[0-3] = descriptor(out)
.arg s[4] = {SAME}
.arg v[0] = lane
decl_arg s4 %out
decl_arg s1 %same
decl_arg v1 %lane
"""


def statements(rng: random.Random, depth: int, is_in_loop: bool) -> list[tuple]:
    """An expression is (variable, addend, whether it goes through a float)."""

    def expression() -> tuple:
        return rng.choice(list(BITS)), rng.choice(["same", "same", "same", "lane", *BITS]), rng.random() < 0.3

    body = []
    for _ in range(rng.randint(1, 3) if depth < 4 else 6):
        kind = rng.choice(["set", "set", "if", "if", "loop"]) if depth else "set"
        if kind == "set":
            body.append(("set", rng.choice(list(BITS)), expression()))
        elif kind == "loop":
            body.append(("loop", expression(), statements(rng, depth - 1, True)))
        else:
            arms = [statements(rng, depth - 1, is_in_loop) if rng.random() < 0.7 else [] for _ in range(2)]
            if is_in_loop and rng.random() < 0.6:
                rng.choice(arms).append((rng.choice(["break", "continue"]),))
            body.append(("if", expression(), *arms))
    return body


def assigned(body: list[tuple]) -> Iterator[str]:
    for kind, *parts in body:
        if kind == "set":
            yield parts[0]
        for inner in parts[1:] if kind in ("if", "loop") else []:
            yield from assigned(inner)


def interpret(body: list[tuple], values: dict[str, int]) -> str | None:
    """Returns the jump that ended it."""

    def evaluate(expression: tuple) -> int:
        total = (values[expression[0]] * 3 + values[expression[1]]) % 2**32
        return total % 256 if expression[2] else total

    for kind, *parts in body:
        if kind == "set":
            values[parts[0]] = evaluate(parts[1]) % 2 ** BITS[parts[0]]
        elif kind == "loop":
            for _ in range(evaluate(parts[0]) % 4):
                if interpret(parts[1], values) == "break":
                    break
        elif kind != "if":
            return kind
        elif jump := interpret(parts[1] if evaluate(parts[0]) % 2 else parts[2], values):
            return jump
    return None


class Writer:
    def __init__(self, body: list[tuple]) -> None:
        self.lines: list[str] = []
        self.jumps: list[dict[str, list[dict[str, str]]]] = []  # of each open loop, the variables at each jump
        self.names = {"same": "%same", "lane": "%lane"}
        self.names |= {name: self.narrowed("%same", bits) for name, bits in BITS.items()}
        self.write(body)
        start = self.value(f"imul %lane, {4 * len(BITS)}")
        for i, name in enumerate(BITS):
            at = self.value(f"iadd {start}, {4 * i}")
            self.lines.append(f"@store_ssbo ({self.word(name)}, %out, {at})")

    def value(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def narrowed(self, word: str, bits: int) -> str:
        return word if bits == 32 else self.value(f"bitnz {word}, 0" if bits == 1 else f"u2u{bits} {word}")

    def word(self, name: str) -> str:
        bits = BITS.get(name, 32)
        return self.names[name] if bits == 32 else self.value(f"{'b2i32' if bits == 1 else 'u2u32'} {self.names[name]}")

    def evaluate(self, expression: tuple) -> str:
        total = self.value(f"iadd {self.value(f'imul {self.word(expression[0])}, 3')}, {self.word(expression[1])}")
        for step in ["iand {}, 255", "u2f32 {}", "f2u32 {}"] if expression[2] else []:
            total = self.value(step.format(total))
        return total

    def merge(self, ways: list[dict[str, str]]) -> None:
        self.names = dict(ways[0])
        for name in BITS:
            if len({way[name] for way in ways}) > 1:
                self.names[name] = self.value("phi " + ", ".join(way[name] for way in ways))

    def write(self, body: list[tuple]) -> bool:
        """Returns whether its end is reached."""
        for kind, *parts in body:
            if kind == "set":
                self.names[parts[0]] = self.narrowed(self.evaluate(parts[1]), BITS[parts[0]])
            elif kind == "if":
                self.write_if(*parts)
            elif kind == "loop":
                self.write_loop(*parts)
            else:
                self.jumps[-1][kind].append(dict(self.names))
                self.lines.append(kind)
                return False
        return True

    def write_if(self, condition: tuple, *arms: list[tuple]) -> None:
        self.lines.append(f"if {self.narrowed(self.evaluate(condition), 1)} {{")
        before, ways = self.names, []
        for arm, end in zip(arms, ["} else {", "}"], strict=True):
            self.names = dict(before)
            if self.write(arm):
                ways.append(self.names)
            self.lines.append(end)
        self.merge(ways)

    def write_loop(self, count: tuple, body: list[tuple]) -> None:
        limit = self.value(f"iand {self.evaluate(count)}, 3")
        self.lines.append("loop {")
        phis = {}
        for name in dict.fromkeys(assigned(body)):
            phis[name] = len(self.lines)
            self.names[name] = self.value(f"phi {self.names[name]}")
        counter = len(self.lines)
        turn = self.value("phi 0")
        following = self.value(f"iadd {turn}, 1")
        self.lines.append(f"if {self.value(f'uge {turn}, {limit}')} {{ break }}")
        self.jumps.append({"break": [dict(self.names)], "continue": []})
        self.write(body)
        self.lines.append("}")
        jumps = self.jumps.pop()
        for way in [*jumps["continue"], self.names]:
            self.lines[counter] += f", {following}"
            for name, line in phis.items():
                self.lines[line] += f", {way[name]}"
        self.merge(jumps["break"])


def unfold(text: str) -> Iterator[int]:
    for item in text.split(", "):
        value, _, count = item.partition(" x")
        first, last = int(value.partition("..")[0]), int(value.rpartition("..")[2])
        step = 1 if first <= last else -1
        yield from list(range(first, last + step, step)) * int(count or 1)


def check(seed: int, command: list[str]) -> None:
    body = statements(random.Random(seed), 4, False)
    expected = []
    for lane in range(LANES):
        values = {"same": SAME, "lane": lane} | {name: SAME % 2**bits for name, bits in BITS.items()}
        interpret(body, values)
        expected += [values[name] for name in BITS]
    text = HEADER + "\n".join(Writer(body).lines) + "\n"
    done = subprocess.run([*command, "--exec", "-"], input=text, capture_output=True, text=True)
    results = re.findall(r"^out = (.*)", done.stdout, flags=re.M)
    if done.returncode or not results or any("?" in line or list(unfold(line)) != expected for line in results):
        sys.exit(f"{text}\nseed {seed}: expected {expected}\n{done.stdout}{done.stderr}")


if __name__ == "__main__":
    for each in range(int(sys.argv[1]), int(sys.argv[2])):
        check(each, sys.argv[3:])

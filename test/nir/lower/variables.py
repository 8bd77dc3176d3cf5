"""Variables hold what was stored, whatever their sizes and homes, and whatever flow and calls lie between.

Each seeded shader has scalars, vectors, and arrays for values, constant data and scratch. Its functions take a variable
and a value. An interpreter that runs one lane at a time says what `out` must hold.
"""

# RUN: %python %s 0 6 aco-run --gfx=gfx8,gfx11
# RUN: %python %s 6 12 aco-run --gfx=gfx10.3 -O0
# RUN: %python %s 12 18 aco-run --nir-pipeline=mali

import random
import re
import subprocess
import sys

LANES = 8
# Bits, components and elements.
SHAPES = {
    "a": (32, 1, 1),
    "b": (32, 1, 1),
    "c": (32, 1, 1),
    "flag": (1, 1, 1),
    "bytes": (8, 3, 1),
    "halves": (16, 2, 1),
    "wide": (64, 2, 1),
    "few": (32, 3, 3),
    "flags": (1, 2, 5),
    "many": (64, 3, 11),
    "table": (16, 2, 9),
}
SCALARS = ["a", "b", "c"]


def element_bytes(name):
    bits, components, _ = SHAPES.get(name, SHAPES["a"])
    return (4 if bits == 1 else bits // 8) * components


def statements(rng, depth, functions, extra, is_in_loop=False):
    """A place is (variable, index or the variable that gives it). An expression is a place and a scalar."""

    def place(is_written=False):
        name = rng.choice([each for each in [*SHAPES, *extra, *extra] if each != "table" or not is_written])
        return name, rng.choice([rng.randrange(11), rng.choice(SCALARS)])

    def expression():
        return place(), rng.choice([*SCALARS, "lane", *(["value"] if extra else [])])

    body = []
    for _ in range(rng.randint(1, 3) + depth // 3 * 3):
        kind = rng.choice(["set", "set", "if", "if", "loop", "call"] if depth else ["set"])
        if kind == "loop":
            body.append((kind, expression(), statements(rng, depth - 1, functions, extra, True)))
        elif kind == "if":
            arms = [statements(rng, depth - 1, functions, extra, is_in_loop) for _ in range(2)]
            if is_in_loop and rng.random() < 0.6:
                rng.choice(arms).append((rng.choice(["break", "continue"]),))
            body.append((kind, expression(), *arms))
        elif kind == "call" and functions:
            body.append((kind, expression(), rng.randrange(functions), rng.choice([*SCALARS, *extra])))
        elif rng.random() < 0.3:
            body.append(("swap", *rng.sample(SCALARS, 2)))
        else:
            body.append(("set", expression(), place(True), rng.randrange(1, 8)))
    return body


def initial(name):
    bits, components, count = SHAPES[name]
    return [[(7 * i + 3 * j + len(name)) % 2**bits for j in range(components)] for i in range(count)]


def interpret(body, functions, state):
    """Returns the jump that ended it."""

    def element(name, index):
        count = len(state[name])
        return state[name][index % count if isinstance(index, int) else min(state[index][0][0] & 7, count - 1)]

    for kind, *parts in body:
        if kind in ("break", "continue"):
            return kind
        if kind == "swap":
            first, second = (state[name] for name in parts)
            first[0], second[0] = second[0], first[0]
            continue
        value = (3 * sum(element(*parts[0][0])) + state[parts[0][1]][0][0]) % 2**32
        if kind == "set":
            target, bits = element(*parts[1]), SHAPES.get(parts[1][0], SHAPES["a"])[0]
            for i in range(len(target)):
                if parts[2] >> i & 1:
                    target[i] = (value + i) % 2**32 % 2**bits
        elif kind == "call":
            interpret(functions[parts[1]], functions, {**state, "value": [[value]], "passed": state[parts[2]]})
        elif kind == "loop":
            for _ in range(value % 4):
                if interpret(parts[1], functions, state) == "break":
                    break
        elif jump := interpret(parts[1 if value & 2 else 2], functions, state):
            return jump
    return None


class Writer:
    def __init__(self):
        self.lines = []

    def value(self, text, size=""):
        label = f"%v{len(self.lines)}"
        self.lines.append(f"{size} {label} = {text}")
        return label

    def declare(self):
        for base, (name, (_, _, count)) in enumerate(SHAPES.items()):
            self.lines.append(f"%{name} = @variable (base={base}, range={count * element_bytes(name)})")

    def address(self, name, index):
        """The sources after any data, and the indices."""
        count = SHAPES.get(name, SHAPES["a"])[2]
        if isinstance(index, int) or count == 1:
            return f"%{name}) (base={index % count * element_bytes(name) if count > 1 else 0}"
        wrapped = self.value(f"umin {self.value(f'iand {self.scalar(index)}, 7')}, {count - 1}")
        return f"%{name}, {self.value(f'imul {wrapped}, {element_bytes(name)}')}) (base=0"

    def scalar(self, name):
        return f"%{name}" if name in ("lane", "value") else self.value(f"@load_local (%{name})")

    def total(self, name, index):
        bits, components, _ = SHAPES.get(name, SHAPES["a"])
        loaded = self.value(f"@load_local ({self.address(name, index)})", f"{bits}x{components}")
        dwords = self.value(f"{'b2i32' if bits == 1 else 'mov' if bits == 32 else 'u2u32'} {loaded}")
        total = f"{dwords}.x"
        for letter in "xyz"[1:components]:
            total = self.value(f"iadd {total}, {dwords}.{letter}")
        return total

    def store(self, value, place, mask):
        bits, components, _ = SHAPES.get(place[0], SHAPES["a"])
        data = self.value(f"iadd {value}.{'x' * components}, ({', '.join('012'[:components])})")
        if bits == 1:
            data = self.value(f"ine {self.value(f'iand {data}, 1')}, 0")
        elif bits != 32:
            data = self.value(f"u2u{bits} {data}")
        address = self.address(*place)
        self.lines.append(f"@store_local ({data}, {address}, wrmask={mask % 2**components})")

    def loop(self, value, body):
        counter = f"%counter{len(self.lines)}"
        self.lines.append(f"{counter} = @variable")
        self.lines += [f"@store_local ({self.value(f'iand {value}, 3')}, {counter})", "loop {"]
        left = self.value(f"@load_local ({counter})")
        self.lines.append(f"if {self.value(f'ieq {left}, 0')} {{ break }}")
        self.lines.append(f"@store_local ({self.value(f'isub {left}, 1')}, {counter})")
        self.write(body)
        self.lines.append("}")

    def write(self, body):
        for kind, *parts in body:
            if kind in ("break", "continue"):
                self.lines.append(kind)
                continue
            if kind == "swap":
                first, second = map(self.scalar, parts)
                self.lines += [f"@store_local ({first}, %{parts[1]})", f"@store_local ({second}, %{parts[0]})"]
                continue
            tripled = self.value(f"imul {self.total(*parts[0][0])}, 3")
            value = self.value(f"iadd {tripled}, {self.scalar(parts[0][1])}")
            if kind == "set":
                self.store(value, *parts[1:])
            elif kind == "call":
                self.lines.append(f"@call f{parts[1]} (%lane, {value}, %{parts[2]})")
            elif kind == "loop":
                self.loop(value, parts[1])
            else:
                self.lines.append(f"if {self.value(f'bitnz {value}, 1')} {{")
                self.write(parts[1])
                self.lines.append("} else {")
                self.write(parts[2])
                self.lines.append("}")


def write_shader(functions, main):
    writer = Writer()
    writer.lines += [f".workgroup {LANES}", f".buffer out u32[{LANES}] = 0", ".bind 0.0 = out", "portable: true"]
    for number, body in enumerate(functions):
        writer.lines.append(f"function f{number} (%lane, %value, %passed) {{")
        writer.declare()
        writer.write(body)
        writer.lines.append("}")
    writer.lines += ["%lane = @load_local_invocation_index", "%out = @load_descriptor (0) (desc_type=SSBO)"]
    writer.declare()
    for name, (bits, _, _) in SHAPES.items():
        for index, element in enumerate(initial(name)):
            data = ", ".join(f"{each}:{bits}" for each in element)
            writer.lines.append(f"@store_local (({data}), {writer.address(name, index)})")
    writer.write(main)
    digest = "0"
    for name, (_, _, count) in SHAPES.items():
        for index in range(count):
            digest = writer.value(f"iadd {writer.value(f'imul {digest}, 31')}, {writer.total(name, index)}")
    writer.lines.append(f"@store_ssbo ({digest}, %out, {writer.value('imul %lane, 4')})")
    return "\n".join(writer.lines)


def expected(functions, main, lane):
    state = {name: initial(name) for name in SHAPES}
    interpret(main, functions, {**state, "lane": [[lane]]})
    digest = 0
    for elements in state.values():
        for element in elements:
            digest = (31 * digest + sum(element)) % 2**32
    return digest


def expand(listing):
    """Undoes the short forms "7 x3" and "4..6"."""
    for item in listing.split(", "):
        first, last, count = re.fullmatch(r"(\d+)(?:\.\.(\d+))?(?: x(\d+))?", item).groups()
        step = -1 if last and int(last) < int(first) else 1
        yield from list(range(int(first), int(last or first) + step, step)) * int(count or 1)


for seed in range(int(sys.argv[1]), int(sys.argv[2])):
    rng = random.Random(seed)
    functions = [statements(rng, 2, count, ["passed"]) for count in range(2)]
    main = statements(rng, 3, len(functions), [])
    text = write_shader(functions, main)
    command = [*sys.argv[3:], "--verify-each", "--exec", "-"]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    found = re.findall(r"^out = (.*)$", result.stdout, re.MULTILINE)
    wanted = [expected(functions, main, lane) for lane in range(LANES)]
    if result.returncode or not found or any("?" in each or list(expand(each)) != wanted for each in found):
        sys.exit(f"{text}\n\nseed {seed}: expected {wanted}\n{result.stdout}{result.stderr}")

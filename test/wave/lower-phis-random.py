"""Seeded nests of ifs, loops and jumps that assign lane masks behave alike before and after lower-phis."""

# RUN: %python %s 60 > %t.aco
# RUN: aco-run --gfx=gfx10.3 --wave=64 --split-input-file --run-pass=lower-phis --check-exec %t.aco | FileCheck %s
# RUN: aco-run --gfx=gfx10.3 --wave=32 --split-input-file --run-pass=lower-phis --check-exec %t.aco | FileCheck %s
# CHECK-NOT: p_boolean_phi
# CHECK: shader=59
# CHECK-NOT: p_boolean_phi

import random
import sys
from dataclasses import dataclass, field

# The values of some boolean variables, and last of a VGPR that changes in every iteration.
State = list[str]
MASKS = 3


@dataclass
class Loop:
    continues: list[State] = field(default_factory=list)
    breaks: list[State] = field(default_factory=list)


class Shader:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = ["v1: %lane = p_unit_test", "s1: %wave = p_unit_test"]
        self.count = 0
        state = ["0", "-1", self.compare("%lane"), "%lane"]
        self.body(state, None, 4)
        self.observe(state)

    def name(self) -> str:
        self.count += 1
        return f"%t{self.count}"

    def emit(self, template: str) -> str:
        name = self.name()
        self.lines.append(template.replace("@", name))
        return name

    def compare(self, vector: str) -> str:
        mixed = self.emit(f"@ = v_mul_lo_u32 {self.random.getrandbits(31) | 1}, {vector}")
        return self.emit(f"lm: @ = v_cmp_gt_u32 {self.random.choice([2**29, 2**31, 2**31, 7 * 2**29])}, {mixed}")

    def observe(self, state: State) -> None:
        for mask in state[:MASKS]:
            copy = mask if mask.startswith("%") else self.emit(f"lm: @ = p_parallelcopy {mask}")
            self.lines.append("p_unit_test " + self.emit(f"@ = v_cndmask_b32 0, 1, {copy}"))

    def assign(self, state: State) -> None:
        target = self.random.randrange(MASKS)
        kind = self.random.choice(["0", "-1", "copy", "compare", "compare", "and", "or", "xor", "andn2", "orn2"])
        if kind in ("0", "-1"):
            state[target] = kind
        elif kind == "copy":
            state[target] = self.random.choice(state[:MASKS])
        elif kind == "compare":
            state[target] = self.compare(state[-1])
        else:
            sources = [state[target], self.random.choice([self.compare(state[-1]), *state[: MASKS - 1]])]
            self.random.shuffle(sources)
            state[target] = self.emit(f"lm: @, @_flag:scc = s_{kind}_lm {', '.join(sources)}")

    def phis(self, results: State, arrivals: list[State]) -> list[str]:
        kinds = ["lm: {} = p_boolean_phi "] * MASKS + ["v1: {} = p_phi "]
        return [kind.format(results[i]) + ", ".join(each[i] for each in arrivals) for i, kind in enumerate(kinds)]

    def join(self, state: State, arrivals: list[State]) -> None:
        state[:] = [self.name() for _ in state]
        self.lines += self.phis(state, arrivals)

    def branch(self, state: State, loop: Loop | None, depth: int) -> None:
        if self.random.random() < 0.3:
            condition = self.emit(f"@:scc = s_bitcmp1_b32 %wave, {self.random.randrange(4)}")
        else:
            condition = self.compare(state[-1])
        jumping_arm = self.random.randrange(4) if loop else None
        arrivals = []
        for arm, opening in enumerate([f"if {condition} {{", "} else {"]):
            self.lines.append(opening)
            inner = state.copy()
            self.body(inner, loop, depth - 1)
            if loop and arm == jumping_arm:
                jump = self.random.choice(["break", "continue"])
                self.lines.append(jump)
                (loop.breaks if jump == "break" else loop.continues).append(inner)
            else:
                arrivals.append(inner)
        self.lines.append("}")
        self.join(state, arrivals)

    def loop(self, state: State, depth: int) -> None:
        self.lines.append("loop {")
        place = len(self.lines)
        header = [self.name() for _ in state]
        inner = header.copy()
        inner[-1] = self.emit(f"@ = v_add_u32 1, {header[-1]}")
        self.assign(inner)
        low_bits = self.emit(f"@ = v_and_b32 3, {inner[-1]}")
        self.lines.append(f"if {self.emit(f'lm: @ = v_cmp_eq_u32 0, {low_bits}')} {{ break }}")
        loop = Loop(breaks=[inner.copy()])
        # Inner loops leave the counter alone, so that this one ends.
        counter = inner[-1]
        self.body(inner, loop, depth - 1)
        self.lines.append("}")
        repeats = [[*each[:MASKS], counter] for each in [*loop.continues, inner]]
        self.lines[place:place] = self.phis(header, [state, *repeats])
        self.join(state, loop.breaks)

    def body(self, state: State, loop: Loop | None, depth: int) -> None:
        for _ in range(self.random.randint(2 if depth == 4 else 0, 3)):
            choice = self.random.random()
            if depth == 0 or choice < 0.35:
                self.assign(state)
            elif choice < 0.4:
                self.observe(state)
            elif choice < 0.8:
                self.branch(state, loop, depth)
            else:
                self.loop(state, depth)


print("\n; -----\n".join("\n".join(Shader(seed).lines) for seed in range(int(sys.argv[1]))))

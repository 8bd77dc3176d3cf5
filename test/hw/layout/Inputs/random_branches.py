"""Writes a program of random branches, with CHECK lines for what trace.py must find in its code.

The arguments are a seed, the number of blocks, the most fillers in a block, and the most blocks that a branch crosses.
"""

import random
import sys

from fill import expand


def main() -> None:
    seed, blocks, longest, farthest = map(int, sys.argv[1:])
    generator = random.Random(seed)
    print("s_nop")  # The entry block cannot be a target.
    for block in range(blocks):
        fillers = generator.randint(0, longest)
        distance = generator.randint(0, generator.choice((min(2, farthest), farthest)))
        target = max(block - distance, 0) if generator.random() < 0.3 else min(block + 1 + distance, blocks)
        is_conditional = generator.random() < 0.8
        events = [f"{fillers} fillers"] if fillers else []
        events += [f"branch to mark {target}", f"mark {block + 1}"] if is_conditional else [f"mark {target}"]
        print(f"; CHECK{'-NEXT' if block else ''}: mark {block}: {', '.join(events)}")
        print(f"b{block}:\n{expand(f'MARK {block}')}{expand(f'FILL {fillers}')}", end="")
        print(f"{'s_cbranch_scc1' if is_conditional else 's_branch'} b{target}")
    print(f"; CHECK-NEXT: mark {blocks}: end\n; GFX10-NEXT: offset 0x3f: 0")
    print(f"b{blocks}:\n{expand(f'MARK {blocks}')}s_endpgm")


if __name__ == "__main__":
    main()

"""A folder includes only folders on earlier layers, and no two passes share a file."""

# RUN: %python %s %root

# The check itself must be able to fail.
# RUN: rm -rf %t && mkdir -p %t/compiler/ir %t/compiler/hw %t/compiler/pipeline %t/compiler/stray
# RUN: echo '#include "compiler/hw/a.h"' | tee %t/compiler/ir/up.h > %t/compiler/hw/b.cpp
# RUN: printf '#include "compiler/hw/%%s.h"\n' a b > %t/compiler/pipeline/pass_table.cpp
# RUN: touch %t/compiler/hw/a.h %t/compiler/hw/b.h %t/compiler/stray/lost.h
# RUN: not %python %s %t | FileCheck %s
# CHECK: compiler/ir/up.h includes compiler/hw/a.h, which is not on an earlier layer
# CHECK: compiler/stray/lost.h is in no layer
# CHECK: compiler/hw/a.h is part of two passes: compiler/hw/a.h and compiler/hw/b.h

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PASS_FOLDERS = ["compiler/isel", "compiler/opt", "compiler/wave", "compiler/sched", "compiler/ra", "compiler/hw"]
LAYERS = [
    ["include"],
    ["compiler/support"],
    ["compiler/target"],
    ["compiler/ir"],
    ["compiler/nir"],
    ["compiler/part"],
    ["compiler/analysis"],
    ["compiler/codec"],
    ["compiler/verify"],
    *([folder] for folder in PASS_FOLDERS),
    ["compiler/pipeline"],
    ["compiler/syntax"],
    ["compiler/spirv"],
    ["parser", "printer"],
    ["emulator"],
    ["driver"],
    ["bench"],
    ["tools"],
]
RANKS = {folder: rank for rank, layer in enumerate(LAYERS) for folder in layer}
PASS_TABLE = "compiler/pipeline/pass_table.cpp"

Includes = dict[str, list[str]]


def read_includes(root: Path) -> Includes:
    tops = sorted({folder.split("/")[0] for folder in RANKS})
    paths = sorted(p for top in tops for p in (root / top).rglob("*") if p.suffix in (".h", ".cpp", ".def", ".inc"))
    return {p.relative_to(root).as_posix(): re.findall(r'^#\s*include "(.*)"', p.read_text(), re.M) for p in paths}


def folder_of(file: str) -> str | None:
    return next((folder for folder in RANKS if file.startswith(f"{folder}/")), None)


def layer_faults(includes: Includes) -> Iterator[str]:
    for file, headers in includes.items():
        if not (own := folder_of(file)):
            yield f"{file} is in no layer"
            continue
        for header in headers:
            other = folder_of(header)
            if not other or ".." in header:
                yield f"{file} includes {header}, which is not a path from the root into a layer"
            elif other != own and RANKS[other] >= RANKS[own]:
                yield f"{file} includes {header}, which is not on an earlier layer"


def files_of_pass(header: str, includes: Includes) -> set[str]:
    """What a pass's header leads to within the passes' folders: each header's source, and all that they include."""
    found: set[str] = set()
    pending = [header]
    while pending:
        file = pending.pop()
        if file in includes and file not in found and folder_of(file) in PASS_FOLDERS:
            found.add(file)
            pending += [*includes[file], Path(file).with_suffix(".cpp").as_posix()]
    return found


def pass_faults(includes: Includes) -> Iterator[str]:
    owners: dict[str, str] = {}
    for header in includes[PASS_TABLE]:
        own = files_of_pass(header, includes)
        # A source with no header of its own belongs to the pass whose headers it implements.
        for file, headers in includes.items():
            if folder_of(file) in PASS_FOLDERS and own.intersection(headers):
                own |= files_of_pass(file, includes)
        for file in sorted(own):
            if owners.setdefault(file, header) != header:
                yield f"{file} is part of two passes: {owners[file]} and {header}"


def main() -> None:
    includes = read_includes(Path(sys.argv[1]))
    faults = [*layer_faults(includes), *pass_faults(includes)]
    print(*faults, sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

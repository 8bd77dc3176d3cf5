"""Each block of code in the manual does what the page shows. docs/writing-tests.md says what that means."""

# RUN: rm -rf %t && mkdir -p %t/wrong/docs && export PYTHONPATH=%S/Inputs
# RUN: %python %s %root %build %t/manual

# The check itself must be able to fail.
# RUN: cp %S/Inputs/wrong.md %t/wrong/README.md
# RUN: not %python %s %t/wrong %build %t/wrong/scratch | FileCheck %s
# CHECK: README.md:{{[0-9]+}}: false | true exits with 1
# CHECK: README.md:{{[0-9]+}}: echo 2 prints
# CHECK: README.md:{{[0-9]+}}: aco-run {{.*}} exits with 1
# CHECK: README.md:{{[0-9]+}}: test -d block.nir exits with 1
# CHECK: README.md:{{[0-9]+}}: the block has no known language
# END.

import os
import re
import subprocess
import sys
from pathlib import Path

from pages import read_pages

NOT_RUN = tuple(re.findall(r"^[^#\s]+", (Path(__file__).parent / "Inputs/not-run.txt").read_text(), re.M))
SUFFIXES = {"aco": "aco", "nir": "nir", "glsl": "comp"}
NUMBER = re.compile(r"-?0x[0-9a-f]+|-?\d+(?:\.\d+)?")
# Its numbers change with the generator and with the reducer's path.
PAGE_WITH_FREE_NUMBERS = "tutorial.md"


class Session:
    """The commands of one page, in a folder of their own. The methods yield what is wrong."""

    def __init__(self, page, root, folder):
        self.folder = folder
        self.has_free_numbers = page.path.name == PAGE_WITH_FREE_NUMBERS
        folder.mkdir(parents=True)
        for name in "examples", "utils", "compiler":
            (folder / name).symlink_to(root / name)

    def check(self, block):
        lines = block.text.splitlines()
        if block.language == "sh":
            if not any(line.startswith(NOT_RUN) for line in lines):
                for line in lines:
                    yield from self.succeeds(line)
        elif block.language == "console":
            for step in re.split(r"^\$ ", block.text, flags=re.M)[1:]:
                yield from self.prints(*step.split("\n", 1))
        elif block.language in SUFFIXES:
            name = f"block.{SUFFIXES[block.language]}"
            (self.folder / name).write_text(block.text)
            for command in re.findall(r"RUN: (.*)", block.text) or ["aco-run --gfx=gfx10.3 --verify-each %s"]:
                yield from self.succeeds(command.replace("%s", name))
        elif block.language not in ("text", "c", "cmake"):
            yield "the block has no known language"

    def run(self, command):
        shell = ["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"]
        return subprocess.run(shell, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False)

    def succeeds(self, command):
        if (result := self.run(command)).returncode:
            yield f"{command} exits with {result.returncode}\n{result.stdout}"

    def prints(self, command, shown):
        if (file := re.fullmatch(r"cat (\S+)", command)) and not (self.folder / file[1]).exists():
            (self.folder / file[1]).write_text(shown)
        output = self.run(command).stdout
        expected, found = (NUMBER.sub("0", text) if self.has_free_numbers else text for text in (shown, output))
        lines = (r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in expected.splitlines(keepends=True))
        if not re.fullmatch("".join(lines), found):
            yield f"{command} prints\n{output}"


def find_faults(root, scratch):
    for page in read_pages(root):
        session = Session(page, root, scratch / page.path.stem)
        for block in page.blocks:
            yield from (f"{page.path}:{block.line}: {fault}" for fault in session.check(block))


def main():
    root, build, scratch = map(Path, sys.argv[1:])
    # These lead the utilities to the build under test.
    scratch.mkdir()
    (scratch / "lit.cfg.py").write_text(f"lit_config.load_config(config, {str(build / 'test/lit.site.cfg.py')!r})\n")
    os.environ.update(ACO_BIN=str(build / "bin"), TMPDIR=str(scratch))

    faults = list(find_faults(root, scratch))
    print(*faults, sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

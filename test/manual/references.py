"""All that the manual names exists, and it names every page, flag and pass."""

# RUN: export PYTHONPATH=%S/Inputs
# RUN: %python %s %root %root

# The check itself must be able to fail.
# RUN: rm -rf %t && mkdir -p %t/docs && cp %S/Inputs/wrong.md %t/README.md && touch %t/docs/lost.md
# RUN: not %python %s %t %root | FileCheck %s
# CHECK-DAG: README.md: the link gone.md leads nowhere
# CHECK-DAG: README.md: the link #gone leads nowhere
# CHECK-DAG: README.md: there is no path compiler/gone.cpp
# CHECK-DAG: README.md: no tool has the flag --gone
# CHECK-DAG: README.md: there is no pass nir-gone
# CHECK-DAG: README.md: a block is indented
# CHECK-DAG: the README does not list docs/lost.md
# CHECK-DAG: the flag --seeds of aco-diff is not in
# CHECK-DAG: the pass mali-io is on no page
# CHECK-DAG: aco.h: there is no page docs/library.md

import re
import subprocess
import sys
from pathlib import Path

from pages import read_pages

# The pages on which each tool's flags are explained.
TOOLS = {
    "aco-run": ["command-line", "spirv", "debugging"],
    "aco-diff": ["emulator", "spirv"],
    "aco-reduce": ["reducing", "command-line", "spirv"],
    "aco-gen": ["fuzzing"],
    "utils/fuzz": ["fuzzing"],
    "utils/report": ["statistics"],
    "utils/update-checks": ["writing-tests"],
}
COMMON_FLAGS = {"-h", "--help", "--version"}
# Those of aco-faulty, CMake, the corpus's scripts, FileCheck and lit.
OTHER_FLAGS = {"--fault", "--component", "--filter", "--check-prefixes", "--match-full-lines", "--update-tests"}
FOLDERS = "bench|cmake|compiler|driver|emulator|examples|include|parser|printer|test|tools|utils"
FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")


def output_of(*command):
    return subprocess.check_output(command, text=True)


def flags_of(tool, sources):
    """Those in the first column of its help."""
    text = output_of(sources / tool if "/" in tool else tool, "--help")
    column = " ".join(re.findall(r"^  (-\S+(?: \S+)*)", text, re.M))
    return {flag for prefix in ("", "no-") for flag in FLAG.findall(column.replace("[no-]", prefix))}


def quoted(page):
    return re.findall(r"`([^`]+)`", page.prose)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.prose, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def check_links(pages):
    anchors = {page.path: anchors_of(page) for page in pages}
    for page in pages:
        for link in re.findall(r"\]\((?!https:)([^)]*)\)", page.prose):
            name, _, anchor = link.partition("#")
            target = (page.path.parent / name).resolve() if name else page.path
            if not target.exists() or (anchor and anchor not in anchors.get(target, ())):
                yield f"{page.path}: the link {link} leads nowhere"
    readme, *others = pages
    for name in (f"docs/{page.path.name}" for page in others):
        if f"]({name})" not in readme.text:
            yield f"the README does not list {name}"


def check_paths(pages, sources):
    for page in pages:
        for path in re.findall(rf"(?<![\w/.-])(?:{FOLDERS})/[\w./*-]+", " ".join(quoted(page))):
            if not path.endswith("/SUITE/") and not any(sources.glob(path)):
                yield f"{page.path}: there is no path {path}"


def check_mentions(pages, sources):
    """The pages that comments in the sources send their readers to."""
    names = {page.path.name for page in pages}
    for file in (file for folder in FOLDERS.split("|") if folder != "test" for file in (sources / folder).rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            for name in set(re.findall(r"\bdocs/([\w-]+\.md)", file.read_text(errors="replace"))) - names:
                yield f"{file}: there is no page docs/{name}"


def check_flags(pages, sources):
    flags = {tool: flags_of(tool, sources) for tool in TOOLS}
    for tool, names in TOOLS.items():
        assert flags[tool] - COMMON_FLAGS, tool
        text = " ".join(word for page in pages if page.path.stem in names for word in quoted(page))
        for flag in sorted(flags[tool] - COMMON_FLAGS - set(FLAG.findall(text))):
            yield f"the flag {flag} of {tool} is not in docs/{names[0]}.md"
    known = OTHER_FLAGS.union(*flags.values())
    for page in pages:
        text = " ".join(word for word in quoted(page) if word.startswith(("--", "aco-run")))
        for flag in sorted(set(FLAG.findall(text)) - known):
            yield f"{page.path}: no tool has the flag {flag}"


def check_passes(pages):
    lists = (output_of("aco-run", f"--nir-pipeline={pipeline}", "--list-passes") for pipeline in ("amd", "mali"))
    passes = set(re.findall(r"^\S+", "".join(lists), re.M))
    for name in sorted(passes.difference(*map(quoted, pages))):
        yield f"the pass {name} is on no page"
    for page in pages:
        for word in quoted(page):
            if re.fullmatch(r"(nir|mali)-[a-z0-9-]+", word) and word not in passes:
                yield f"{page.path}: there is no pass {word}"


def check_fences(pages):
    """Only fenced blocks are run."""
    return (f"{page.path}: a block is indented" for page in pages if "\n\n    " in page.prose)


def main():
    root, sources = (Path(argument).resolve() for argument in sys.argv[1:])
    pages = read_pages(root)
    faults = [
        *check_links(pages),
        *check_paths(pages, sources),
        *check_mentions(pages, sources),
        *check_flags(pages, sources),
        *check_passes(pages),
        *check_fences(pages),
    ]
    print(*faults, sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

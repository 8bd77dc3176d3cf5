"""The manual's pages, each split into its prose and its blocks of code."""

import re
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str


@dataclass(frozen=True)
class Page:
    path: Path
    text: str

    @property
    def prose(self):
        return FENCED.sub("", self.text)

    @property
    def blocks(self):
        return [Block(self.text.count("\n", 0, m.start()) + 1, m[1], m[2]) for m in FENCED.finditer(self.text)]


def read_pages(root):
    return [Page(path, path.read_text()) for path in [root / "README.md", *sorted(root.glob("docs/*.md"))]]

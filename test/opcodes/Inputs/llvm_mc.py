"""Asks llvm-mc many questions in one run."""

import mmap
import re
import shutil
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# An instruction that no question uses, put between questions so that the answers can be told apart.
MARKER_TEXT = "s_movk_i32 s93, 0x5a5a"
MARKER_WORD = 0xB05D5A5A


def to_bytes(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def mnemonic_of(line: str) -> str:
    """Without the suffix that names the encoding. Of a dual-issue instruction, the second half's."""
    return re.sub(r"(_e32|_e64|_sdwa|_dpp)+$", "", line.split("::")[-1].split()[0])


@dataclass(frozen=True)
class Elf:
    image: bytes

    @property
    def machine(self) -> int:
        """The low byte of e_flags."""
        return self.image[0x30]

    @property
    def code(self) -> bytes:
        (table,) = struct.unpack_from("<Q", self.image, 0x28)
        entry_size, count = struct.unpack_from("<HH", self.image, 0x3A)
        executable = 4
        for index in range(count):
            flags, _, offset, size = struct.unpack_from("<4Q", self.image, table + index * entry_size + 8)
            if flags & executable and size:
                return self.image[offset : offset + size]
        return b""


@dataclass(frozen=True)
class LlvmMc:
    program: str
    cpu: str
    wave: int = 64

    def run(self, text: str, *flags: str) -> tuple[bytes, dict[int, str]]:
        """The output, and the first error on each line, counted from 0."""
        features = f"+wavefrontsize{self.wave}" + (",+real-true16" if self.cpu.startswith(("gfx11", "gfx12")) else "")
        command = [self.program, "-triple=amdgcn-mesa-mesa3d", f"-mcpu={self.cpu}", f"-mattr={features}"]
        result = subprocess.run([*command, *flags], input=text.encode(), capture_output=True, check=False)
        messages = result.stderr.decode()
        found = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", messages, re.MULTILINE)
        if "not a recognized" in messages or result.returncode < 0:
            raise RuntimeError(f"llvm-mc failed for {self.cpu}: {messages[:500]}")
        return result.stdout, {int(line) - 1: message for line, message in reversed(found)}

    def errors(self, lines: Sequence[str]) -> dict[int, str]:
        return self.run("\n".join(lines) + "\n", "-filetype=null")[1]

    def assemble(self, lines: Sequence[str]) -> Elf:
        return Elf(self.run("\n".join(lines) + "\n", "-filetype=obj", "-o", "-")[0])

    def answers(self, questions: Sequence[str], marker: str, *flags: str) -> list[str]:
        """The first line of output for each question, or nothing where it was refused."""
        output, _ = self.run("".join(f"{marker}\n{question}\n" for question in questions), *flags)
        parts = re.split(rf"\t{MARKER_TEXT}.*\n", output.decode())[1:]
        assert len(parts) == len(questions)
        return [part.strip().partition("\n")[0] for part in parts]

    def encodings(self, lines: Sequence[str]) -> list[str]:
        return [answer.partition("encoding:")[2] for answer in self.answers(lines, MARKER_TEXT, "-show-encoding")]

    def disassemble(self, instructions: Sequence[Sequence[int]]) -> list[str]:
        def bracketed(words: Sequence[int]) -> str:
            return "[" + ",".join(map(hex, to_bytes(words))) + "]"

        return self.answers([bracketed(words) for words in instructions], bracketed([MARKER_WORD]), "-disassemble")

    def supported(self, mnemonics: Sequence[str]) -> set[str]:
        """Those that the chip has: alone on a line they lack only operands."""
        errors = self.errors(mnemonics)
        unknown = ("invalid instruction", "instruction not supported")
        return {name for index, name in enumerate(mnemonics) if not errors.get(index, "").startswith(unknown)}


def all_mnemonics(program: str) -> set[str]:
    """Every mnemonic of LLVM's AMDGPU assembler, which has no option to list them.

    They lie in the program or its library as one string, each after a byte that holds its length.
    """
    path = shutil.which(program) or program
    libraries = subprocess.run(["ldd", path], capture_output=True, text=True, check=False).stdout
    for candidate in [path, *re.findall(r"/\S*libLLVM\S*", libraries)]:
        with Path(candidate).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image:
            middle = image.find(b"\x09s_mov_b32\x09s_mov_b64")
            if middle >= 0:
                names = image[image.rfind(b"\0", 0, middle) : image.find(b"\0", middle)].decode("latin-1")
                return {mnemonic_of(name) for name in re.findall(r"[a-z]\w+", names)}
    raise RuntimeError(f"cannot find the table of mnemonics in {path}")

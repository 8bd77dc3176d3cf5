"""Check that llvm-mc makes of our assembly what we encode.

Usage: agrees_with_llvm.py FILE WAVE_SIZE LLVM_CHIP...
"""

import struct
import subprocess
import sys

WITHOUT_DISASSEMBLER = ("gfx6", "gfx7")
S_WAITCNT = 0xBF8C


def run(*command: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def differ_in_unused_bits_only(ours: int, theirs: int) -> bool:
    """We fill the field of an absent VGPR with 0x80, and the bits of s_waitcnt that later generations use."""
    if ours >> 16 == S_WAITCNT:
        return ours & ~0xF000 == theirs
    pairs = zip(ours.to_bytes(4, "little"), theirs.to_bytes(4, "little"), strict=True)
    return all(a == b or (a, b) == (0x80, 0) for a, b in pairs)


def first_difference(path: str, wave_size: str, chip: str) -> str | None:
    features = f"+wavefrontsize{wave_size}" + (",+real-true16" if chip.startswith(("gfx11", "gfx12")) else "")
    llvm_mc = ["llvm-mc", "-triple=amdgcn", f"-mcpu={chip}", f"-mattr={features}"]
    aco_run = ["aco-run", "--start-before=emit", f"--gfx={chip}", f"--wave={wave_size}", path]
    ours = run(*aco_run, "--emit=bin")
    elf = run(*llvm_mc, "-filetype=obj", stdin=run(*aco_run, "--emit=asm"))
    theirs = run("llvm-objcopy", "-O", "binary", "-j", ".text", "-", "-", stdin=elf)
    if len(ours) != len(theirs):
        return f"we make {len(ours)} bytes, and LLVM {len(theirs)}"

    if chip.startswith(WITHOUT_DISASSEMBLER):
        for (a,), (b,) in zip(struct.iter_unpack("<I", ours), struct.iter_unpack("<I", theirs), strict=True):
            if a != b and not differ_in_unused_bits_only(a, b):
                return f"we make {a:#010x}, and LLVM {b:#010x}"
    elif ours != theirs:
        # The end markers are no instructions before gfx10, which makes the disassembler complain.
        texts = (
            subprocess.run(
                [*llvm_mc, "--disassemble"], input=" ".join(map(hex, code)), capture_output=True, text=True, check=False
            ).stdout.splitlines()
            for code in (ours, theirs)
        )
        for a, b in zip(*texts, strict=True):
            if a != b:
                return f"our bytes say `{a.strip()}`, and our assembly `{b.strip()}`"
    return None


def main() -> None:
    path, wave_size, *chips = sys.argv[1:]
    for chip in chips:
        if difference := first_difference(path, wave_size, chip):
            sys.exit(f"{chip}: {difference}")


if __name__ == "__main__":
    main()

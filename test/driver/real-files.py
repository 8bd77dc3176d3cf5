"""A file gives the same code however a terminal, a logger, an editor or a bug tracker has treated it."""

# RUN: %python %s %root/examples %t

import re
import shutil
import subprocess
import sys
from pathlib import Path

examples, scratch = map(Path, sys.argv[1:])
shutil.rmtree(scratch, ignore_errors=True)
scratch.mkdir()


def each_line(change):
    return lambda text: "".join(change(line, index) + "\n" for index, line in enumerate(text.splitlines()))


def quoted(marks):
    return each_line(lambda line, _: f"{marks} {line}".rstrip())


def fenced(text):
    return f"It fails with this:\n\n```text\n{text}```\n\nAny ideas?\n"


def journal(line, index):
    time = f"Dec 31 23:59:{index % 60:02}" if index < 150 else "Jan  1 00:00:00"
    return f"{time} deck game[{990 + index}]: {line}"


def logcat(line, index):
    start = f"01-02 03:04:05.{index:03} {9990 + index:5} {9990 + index:5}"
    other = f"\n{start} E Game    : \tat com.example.Main" if index % 7 == 0 else ""
    return f"{start} I MESA    : {line}{other}"


def is_plainly_code(line):
    return re.match(r"\t| +(@|(con|div) \d)|ACO shader stage|/\* logical", line)


CHANGES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "crlf-twice": lambda text: text.replace("\n", "\r\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16-le": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-le-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-16-be-unmarked": lambda text: text.encode("utf-16-be"),
    "spaces": lambda text: text.expandtabs(4),
    "unbreakable": lambda text: text.expandtabs().replace(" ", "\u00a0"),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "colours": lambda text: re.sub(r"\w+", "\x1b[01;31m\x1b[K\\g<0>\x1b[m", text),
    "tput": each_line(lambda line, _: f"\x1b[32m{line}\x1b(B\x1b[m"),
    "double-spaced": each_line(lambda line, _: f"{line}\n"),
    "fenced": fenced,
    "fenced-among-others": lambda text: f"```\nRADV_DEBUG=shaders %command%\n```\n{fenced(text)}```\nerror: no\n```\n",
    "mail": lambda text: f"On Monday you wrote:\n{quoted('>')(text)}\nI will have a look.\n",
    "uptime": each_line(lambda line, index: f"[{index * 0.77:10.6f}] {line}"),
    "iso-time": each_line(lambda line, index: f"2025-03-04T05:06:{index % 60:02}.{index}Z {line}"),
    "counter": each_line(lambda line, index: f"{0x1A0 + index:04x}: {line}"),
    "journal": each_line(journal),
    "logcat-alone": each_line(lambda line, _: logcat(line, 1)),
    "quoted": quoted(">"),
    "quoted-twice": quoted("> >"),
    "quoted-fence": lambda text: quoted(">")(fenced(text)),
}
LOG_CHANGES = {
    "address": each_line(lambda line, _: f"app://game: {line}"),
    "unfinished-lines": each_line(lambda line, _: f"Loading...{line}" if is_plainly_code(line) else line),
    "logcat": each_line(logcat),
    "game": each_line(lambda line, index: line + ("\ninfo:  Presenter: 3 images" if index % 5 == 0 else "")),
}


def run(name, content, *flags):
    (scratch / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    command = ["aco-run", "--gfx=GFX10_3", *flags, name]
    return subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)


def check(sample, changes, *flags):
    text = (examples / sample).read_text()
    expected = run(sample, text, *flags)
    assert expected.returncode == 0 and "s_endpgm" in expected.stdout, expected
    for name, change in changes.items():
        found = run(f"{name}-{sample}", change(text), *flags)
        assert (found.stdout, found.stderr) == (expected.stdout, ""), found


for sample in ("sum.aco", "scale.nir", "tint.frag"):
    check(sample, CHANGES)
for start in ("--start-before=isel", "--start-after=isel", "--start-after=ra", "--start-before=emit"):
    check("tint.log", CHANGES | LOG_CHANGES, start)

# An instruction that we do not know is an error at its own line, and is never taken for a game's message.
log = (examples / "tint.log").read_text()
broken = log.replace("\tp_logical_end\n", "\ts_unheard_of\n", 1)
line = broken.splitlines().index("\ts_unheard_of") + 1
for name in ("spaces", "utf-16-le", "journal"):
    found = run("broken.log", (CHANGES | LOG_CHANGES)[name](broken), "--start-after=isel")
    assert re.match(rf"broken.log:{line}:\d+: error: unknown .*'s_unheard_of'", found.stderr), found

# A shader that is cut off in the middle of a line does not spoil the next.
found = run(
    "cut.log", log[: log.index("p_logical_end") + 4] + log[log.index("NIR shader before") :], "--start-after=isel"
)
assert found.returncode == 1 and "cut off" in found.stderr and found.stdout.startswith("; gfx=gfx10.3 shader=1\n"), (
    found
)

# Nor is one that ends before its first title taken for an empty program.
for count in (1, 15, 21, 30):
    found = run("short.log", "".join(log.splitlines(keepends=True)[:count]))
    assert found.returncode == 1 and re.match(r"short.log:\d+:\d+: error:", found.stderr) and not found.stdout, found

frag = (examples / "tint.frag").read_text()
assert "s_endpgm" in run("TINT.FRAG", frag).stdout

# A slip is not taken for a prefix.
assert "error:" in run("slip.aco", "v1 %a = v_mov_b32 0\n").stderr

# Comments may hold titles and fences.
assert run("comments.frag", f"/*\n```\nAn example\n```\n*/\n{frag}").stdout == run("tint.frag", frag).stdout
assert "v_nop" in run("comments.aco", "; CHECK: After RA:\n; CHECK: prose\nv_nop\n").stdout

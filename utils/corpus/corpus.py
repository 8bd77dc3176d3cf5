#!/usr/bin/env python3
"""Build a corpus of real ACO dumps under $ACO_CORPUS (default ~/.cache/aco-corpus), or time ACO on it.

    corpus.py build [TARGET...]     per shader TARGET/NAME.N.{log,final.aco,bin}; TARGET/index.tsv
    corpus.py time TARGET [RUNS]    print ACO's nanoseconds per shader and phase, best of RUNS

To use other shaders, put NAME.STAGE.spv files in $ACO_CORPUS/spv before the first build.
"""

import csv
import re
import sys
import tempfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import sources
from radv import DUMP, ROOT, TARGETS, compile_jobs, set_up

PHASES = ["isel", "isel_to_ra", "ra_to_binary"]
STAGE_NAMES = {"VS": "vertex", "TCS": "tessellation control", "TES": "tessellation evaluation", "GS": "geometry",
               "FS": "fragment", "CS": "compute", "TS": "task", "MS": "mesh", "RT": "raygen"}  # fmt: skip
END_MARKERS = bytes.fromhex("00009fbf") * 5
NIR_TITLE = "NIR shader before instruction selection:\n"


def compile_all(target: str, scratch: Path, *flags: str, debug: str = DUMP, only: set[str] | None = None) -> list[str]:
    """Compile every pipeline into `scratch`; a few lone stages also as parts with prolog or epilog."""
    scratch.mkdir(exist_ok=True)
    pipelines: dict[str, list[Path]] = {}
    for module in sorted((ROOT / "spv").glob("*.spv")):
        pipelines.setdefault(module.name.rsplit(".", 2)[0], []).append(module)
    parts = {f"{n}-part": m for n, m in pipelines.items() if n.startswith(("xr-", "own-demote"))}
    if only is not None:
        pipelines, parts = ({n: m for n, m in group.items() if n in only} for group in (pipelines, parts))
    compile_jobs(target, [[scratch / n, *m] for n, m in pipelines.items()], *flags, debug=debug)
    compile_jobs(target, [[scratch / n, *m] for n, m in parts.items()], "--parts", *flags, debug=debug)
    return [*pipelines, *parts]


def split_log(log: str) -> list[str]:
    """One verbatim slice per shader: its NIR (two for merged stages), both IR dumps and its code."""
    shaders, pending = [], ""
    for piece in log.split(NIR_TITLE)[1:]:
        pending += NIR_TITLE + piece
        if "After Instruction Selection:" in piece:
            head, disasm, tail = pending.partition("\ndisasm:\n")
            shaders.append(head + disasm + re.split(r"^shader: MESA", tail, flags=re.M)[0])
            pending = ""
    return shaders


def read_statistics(file: Path) -> list[dict[str, str]]:
    """The rows of a pipeline's .stats file, one for each shader."""
    return [dict(field.split("=") for field in line.split("\t")) for line in file.read_text().splitlines()]


def statistics_of(shader: str, rows: list[dict[str, str]]) -> dict[str, str]:
    """Take the row of `rows` that describes this shader; empty if RADV reported none."""
    software, hardware = re.findall(r"ACO shader stage: SW \((.*?)\), HW \((.*?)\)", shader)[0]
    name = " + ".join(STAGE_NAMES[s] for s in software.split("+") if s)
    if hardware == "VERTEX_SHADER" and any(r["Shader"] == "geometry copy" for r in rows):
        name = "geometry copy"
    matching = [r for r in rows if r["Shader"] == name]
    return {"sw": software.rstrip("+"), "hw": hardware} | matching[0] if len(matching) == 1 else {}


def binary_of(shader: str, row: dict[str, str], cache: bytes) -> bytes:
    """Find the shader's code, end markers and constant data in the cache by RADV's hash of them."""
    data_rows = re.findall(r"^\[\d+\] (.*)", shader.partition("After RA:")[0], flags=re.M)
    data_size = 4 * len(" ".join(data_rows).split())
    for marker in re.finditer(re.escape(END_MARKERS), cache):
        binary = cache[marker.start() - int(row["Code size"]) : marker.end() + data_size]
        if zlib.crc32(binary) ^ 0xFFFFFFFF == int(row["Hash"]):
            return binary
    raise LookupError("the pipeline cache holds no code with this shader's hash")


def build(target: str) -> None:
    out, index, failed = ROOT / target, [], 0
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        dumped, final, cached = (Path(scratch, folder) for folder in ("dumped", "final", "cached"))
        compile_all(target, final, "--final-ir")
        compile_all(target, cached, debug="")
        for name in compile_all(target, dumped):
            stats = dumped / f"{name}.stats"
            if not stats.exists():
                failed += 1
                continue
            rows = read_statistics(stats)
            logs = (split_log((folder / f"{name}.log").read_text()) for folder in (dumped, final))
            for n, (shader, with_final_ir) in enumerate(zip(*logs, strict=True)):
                if row := statistics_of(shader, rows):
                    (out / f"{name}.{n}.log").write_text(shader)
                    (out / f"{name}.{n}.final.aco").write_text(with_final_ir[with_final_ir.index("After lowering") :])
                    (out / f"{name}.{n}.bin").write_bytes(
                        binary_of(shader, row, (cached / f"{name}.cache").read_bytes())
                    )
                    index.append({"file": f"{name}.{n}.log"} | row)
    with open(out / "index.tsv", "w") as file:
        columns = [c for c in index[0] if c not in ("Shader", "Driver pipeline hash")]
        writer = csv.DictWriter(file, columns, delimiter="\t", extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(index)
    print(f"{target}: {len(index)} shaders; RADV refused {failed} pipelines", flush=True)


def measure(target: str, runs: int, only: set[str] | None = None) -> dict[str, dict[str, int]]:
    """ACO's nanoseconds for each shader and phase, the best of `runs`."""
    measured = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in compile_all(target, Path(scratch), "--time", str(runs), only=only):
            report = Path(scratch, f"{name}.time")
            text = report.read_text() if report.exists() else ""
            for n, times in enumerate(re.findall("".join(rf"{p}\t(\d+)\n" for p in PHASES), text)):
                if (ROOT / target / f"{name}.{n}.log").exists():
                    measured[f"{name}.{n}.log"] = dict(zip(PHASES, map(int, times), strict=True))
    return measured


def main() -> None:
    match sys.argv[1:]:
        case ["build", *targets]:
            set_up()
            if not (ROOT / "spv").exists():
                sources.collect(ROOT / "spv.partial")
                (ROOT / "spv.partial").rename(ROOT / "spv")
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(build, targets or TARGETS))
        case ["time", target, *runs] if (ROOT / target).is_dir():
            print("file", *PHASES, sep="\t")
            for file, phases in measure(target, int(runs[0]) if runs else 5).items():
                print(file, *phases.values(), sep="\t")
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()

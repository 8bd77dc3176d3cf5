"""Runs a compute shader on lavapipe, and in the emulator on every generation, and compares the buffers.

docs/lavapipe.md says how a shader states its inputs. The inputs and the module stay in the scratch folder, so that a
command that fails can be run again.
"""

import argparse
import math
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

from description import Failure, describe
from elements import parse_number

UNWRITTEN = b"\xcd"
# Flags, and how many results they give. Only the first way reads the source, since glslang is slow to start.
WAYS = [
    (["--gfx=all", "--wave=64"], 9),
    (["--gfx=gfx10,gfx11,gfx12", "--wave=32"], 3),
    (["--gfx=gfx7,gfx11", "--wave=64", "-O0"], 2),
]


def run(command, **options):
    """A warning is a failure too: the emulator warns of stray stores, and of choices by undefined values."""
    command = [str(word) for word in command]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode or done.stderr:
        raise Failure(f"{done.stderr or done.stdout}status {done.returncode} from: {shlex.join(command)}")
    return done.stdout


def make_module(source, scratch):
    module = scratch / f"{source.stem}.spv"
    if source.suffix == ".spvasm":
        run(["spirv-as", "--target-env", "vulkan1.2", source, "-o", module])
    else:
        run(["glslangValidator", "--quiet", "--target-env", "vulkan1.1", source, "-o", module])
    return module


def lavapipe_job(test):
    names = list(test.buffers)
    yield "groups {} {} {}".format(*test.groups)
    for number, (type_, text) in test.constants.items():
        yield f"spec {number} {type_.pack([type_.encode(parse_number(text))]).hex()}"
    for number, buffer in enumerate(test.buffers.values()):
        values = buffer.values or []
        data = buffer.type.pack(0 if isinstance(value, str) else value for value in values)
        yield f"buffer {data.ljust(buffer.count * buffer.type.bits // 8, UNWRITTEN).hex()}"
        for index, value in enumerate(values):
            if isinstance(value, str):
                yield f"address {number} {8 * index} {names.index(value)}"
        if buffer.role == "PUSH":
            yield f"push {number}"
        elif buffer.binding:
            kind = "uniform" if buffer.role == "UNIFORM" else "storage"
            yield f"bind {number} {buffer.binding[0]} {buffer.binding[1]} {kind}"


def run_on_lavapipe(test, module, driver):
    settings = {
        "VK_ICD_FILENAMES": driver,
        "VK_DRIVER_FILES": driver,
        "NODEVICE_SELECT": "1",  # That layer would look for a display.
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LP_NUM_THREADS": "1",
        "LP_NATIVE_VECTOR_WIDTH": "256",  # Subgroups of 8, on any processor.
    }
    lines = run(["lavapipe-run", module], input="\n".join(lavapipe_job(test)) + "\n", env=os.environ | settings).split()
    pairs = zip(test.buffers.values(), lines, strict=True)
    return {buffer.name: buffer.type.unpack(bytes.fromhex(line)) for buffer, line in pairs}


def evaluate_formula(test, result, wave):
    names = {**vars(math), "wave": wave}
    for buffer in test.buffers.values():
        if buffer.values:
            names[buffer.name] = [bits if isinstance(bits, str) else buffer.type.decode(bits) for bits in buffer.values]
    formula = eval(f"lambda i, j=0, k=0: {result.formula}", names)
    return [result.type.encode(formula(*result.indices(element))) for element in range(result.count)]


def emulator_directives(test):
    yield ".abi"
    yield ".dispatch {}, {}, {}".format(*test.groups)
    sharers = Counter(buffer.binding for buffer in test.buffers.values())
    bound = Counter()
    for buffer in test.buffers.values():
        values = ", ".join(f"address({v})" if isinstance(v, str) else hex(v) for v in buffer.values or [])
        if buffer.role == "PUSH":
            yield f".push b{buffer.type.bits} = {values}"
            continue
        head = f".buffer {'' if buffer.is_result else 'const '}{buffer.name} b{buffer.type.bits}[{buffer.count}]"
        yield f"{head} = {values}" if values else head
        if buffer.binding:
            element = f"[{bound[buffer.binding]}]" if sharers[buffer.binding] > 1 else ""
            bound[buffer.binding] += 1
            yield f".bind {buffer.binding[0]}.{buffer.binding[1]}{element} = {buffer.name}"


def parse_elements(text):
    """None stands for an element with any undefined bit."""
    elements = []
    for item in text.split(", "):
        value, _, repeats = item.partition(" x")
        elements += [None if "?" in value else int(value, 16)] * int(repeats or 1)
    return elements


def find_difference(buffer, got, wanted):
    if len(got) != buffer.count:
        return f"{buffer.name} has {len(got)} elements, not {buffer.count}"
    wrong = [index for index in range(buffer.count) if not buffer.accepts(got[index], wanted[index])]
    if not wrong:
        return None
    first, spell = wrong[0], buffer.type.spell
    place = buffer.name + "".join(f"[{index}]" for index in buffer.indices(first))
    judge = "the formula" if buffer.formula else "lavapipe"
    text = f"{place} is {spell(got[first])}, but {judge} gives {spell(wanted[first])}; {len(wrong)} differ"
    if len(buffer.shape) > 1:
        text += f", in columns {sorted({buffer.indices(index)[1] for index in wrong})}"
    return text


def check_emulator(test, command, result_count, reference):
    _, *parts = re.split(r"^; gfx=(\S+).*\n", run(command), flags=re.MULTILINE)
    if len(parts) < 2 * result_count:
        raise Failure(f"{len(parts) // 2} results, not {result_count}, from: {shlex.join(command)}")
    wave = 32 if "--wave=32" in command else 64
    problems = []
    for buffer in test.results:
        wanted = evaluate_formula(test, buffer, wave) if buffer.formula else reference[buffer.name]
        gpus_by_text = {}
        for gpu, output in zip(parts[::2], parts[1::2], strict=True):
            line = re.search(rf"^{buffer.name} = (.*)", output, re.MULTILINE)
            gpus_by_text.setdefault(line and line[1], []).append(gpu)
        for text, gpus in gpus_by_text.items():
            if difference := find_difference(buffer, parse_elements(text) if text else [], wanted):
                problems.append(f"{test.path}: {', '.join(gpus)}: {difference}")
    if problems:
        raise Failure("\n".join([*problems, f"from: {shlex.join(command)}"]))
    return len(parts) // 2


def compare(options):
    test = describe(options.shader, options.seed)
    options.scratch.mkdir(parents=True, exist_ok=True)
    module = make_module(test.path, options.scratch)
    reference = run_on_lavapipe(test, module, options.driver) if test.needs_lavapipe else {}
    inputs = options.scratch / "inputs"
    inputs.write_text("\n".join(emulator_directives(test)) + "\n")

    common = [*shlex.split(options.compiler), "--verify-each", f"--exec-inputs={inputs}", *test.spec_flags]
    runs = 0
    for flags, count in WAYS:
        runs += check_emulator(test, [*common, *flags, str(module if runs else test.path)], count, reference)
    print(f"{sum(buffer.count for buffer in test.results)} elements agree in {runs} runs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", required=True, help="the manifest of lavapipe's driver")
    parser.add_argument("--compiler", default="aco-run", help="the command that compiles and executes")
    parser.add_argument("--seed", type=int, default=0, help="for other inputs")
    parser.add_argument("shader", type=Path)
    parser.add_argument("scratch", type=Path)
    try:
        compare(parser.parse_args())
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()

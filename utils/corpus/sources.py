"""Where the corpus's shaders come from: SPIR-V that Debian packages ship, piglit, and shaders/."""

import hashlib
import re
import shutil
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from radv import HERE, ROOT, to_spirv, unpack

EMBEDDED = {
    "gamescope": ["gamescope"],  # FSR, NIS and blur compute shaders
    "vkbasalt": ["vkbasalt"],  # SMAA, FXAA and CAS post-processing
    "xr": ["libxrdesktop-0.15-0", "libgulkan-utils", "mangohud"],
    "qt": [
        "libqt6quick6",
        "libqt6multimedia6",
        "libqt6quick3druntimerender6",
        "qml6-module-qt5compat-graphicaleffects",
    ],
}
# Folder under piglit's spec/ -> how many of its tests to take.
PIGLIT = {
    "glsl-1.10": 25, "glsl-1.20": 10, "glsl-1.30": 25, "glsl-1.50": 30, "glsl-4.00": 15, "glsl-4.30": 15,
    "arb_arrays_of_arrays": 8, "arb_compute_shader": 15, "arb_derivative_control": 3, "arb_gpu_shader5": 25,
    "arb_fragment_shader_interlock": 1, "arb_gpu_shader_fp64": 15, "arb_gpu_shader_int64": 15,
    "arb_shader_ballot": 8, "arb_shader_group_vote": 5, "arb_shader_image_load_store": 8,
    "arb_shader_storage_buffer_object": 8, "arb_tessellation_shader": 30, "arb_texture_query_lod": 2,
    "ext_demote_to_helper_invocation": 3, "mesa_shader_integer_functions": 10,
}  # fmt: skip
SECTIONS = {"vertex": "vert", "tessellation control": "tesc", "tessellation evaluation": "tese",
            "geometry": "geom", "fragment": "frag", "compute": "comp"}  # fmt: skip
MODELS = {0: "vert", 4: "frag", 5: "comp"}
MAGIC = struct.pack("<I", 0x07230203)
OP_ENTRY_POINT, OP_CAPABILITY, OP_FUNCTION, OP_FUNCTION_END = 15, 17, 54, 56


def embedded_modules(data: bytes) -> Iterator[tuple[str, bytes]]:
    for found in re.finditer(re.escape(MAGIC) + b".{16}" + struct.pack("<HH", OP_CAPABILITY, 2), data, re.S):
        at, end, model = found.start() + 20, None, None
        while at + 8 <= len(data):
            op, words = struct.unpack_from("<HH", data, at)
            if not words or (at == end and op != OP_FUNCTION):
                break
            if op == OP_ENTRY_POINT and model is None:
                model = struct.unpack_from("<I", data, at + 4)[0]
            at += 4 * words
            if op == OP_FUNCTION_END:
                end = at
        if end and model in MODELS:
            yield MODELS[model], data[found.start() : end]


def zlib_streams(data: bytes) -> Iterator[bytes]:
    for found in re.finditer(b"\x78[\x9c\xda]", data):
        try:
            yield zlib.decompressobj().decompress(data[found.start() : found.start() + 300_000])
        except zlib.error:
            continue


def collect_embedded(name: str, files: list[Path], out: Path) -> None:
    for file in files:
        if file.is_file() and not file.is_symlink():
            data = file.read_bytes()
            for blob in [data, *(zlib_streams(data) if name == "qt" else [])]:
                for stage, module in embedded_modules(blob):
                    (out / f"{name}-{hashlib.sha1(module).hexdigest()[:8]}.{stage}.spv").write_bytes(module)


def as_vulkan_glsl(stage: str, text: str) -> str:
    """Rewrite the few OpenGL-only spellings that most piglit shaders use."""
    text = re.sub(r"^\s*#\s*version.*", "", text, flags=re.M)
    declarations = ""
    for old, new, direction in (("gl_FragColor", "frag_color", "out"), ("gl_Vertex", "vertex_in", "in")):
        text, count = re.subn(rf"\b{old}\b", new, text)
        declarations += f"{direction} vec4 {new};\n" * bool(count)
    text = re.sub(r"\bvarying\b", "out" if stage == "vert" else "in", re.sub(r"\battribute\b", "in", text))
    extensions = re.findall(r"^\s*#\s*extension.*\n", text, flags=re.M)
    return "#version 450\n" + "".join(extensions) + declarations + re.sub(r"^\s*#\s*extension.*", "", text, flags=re.M)


def convert_piglit_test(test: Path, out: Path) -> bool:
    text = test.read_text(errors="replace")
    text = text.replace("[vertex shader passthrough]", "[vertex shader]\nin vec4 p; void main() { gl_Position = p; }")
    found = re.findall(r"^\[([a-z ]+) shader\]\n(.*?)(?=^\[|\Z)", text, flags=re.M | re.S)
    stages = {SECTIONS[title]: body for title, body in found if title in SECTIONS}
    if not stages or len(stages) != len(found) or ("tesc" in stages) != ("tese" in stages) or "link error" in text:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        for stage, body in stages.items():
            Path(scratch, f"s.{stage}").write_text(as_vulkan_glsl(stage, body))
        command = ["glslangValidator", "-V", "-R", "--amb", "--aml", "-l", *(f"s.{stage}" for stage in stages)]
        if subprocess.run(command, cwd=scratch, capture_output=True).returncode:
            return False
        modules = [Path(scratch, f"{stage}.spv") for stage in stages]
        if not all(map(is_valid, modules)):
            return False
        for module in modules:
            (out / f"piglit-{re.sub(r'[^A-Za-z0-9_-]', '_', test.stem)}.{module.name}").write_bytes(module.read_bytes())
    return True


def is_valid(module: Path) -> bool:
    command = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", str(module)]
    return subprocess.run(command, capture_output=True).returncode == 0


def collect_piglit(out: Path) -> None:
    unpack("piglit", ROOT / "packages/piglit")
    for folder, wanted in PIGLIT.items():
        tests = (ROOT / "packages/piglit").glob(f"usr/lib/*/piglit/*tests/spec/{folder}/**/*.shader_test")
        shuffled = sorted(tests, key=lambda t: hashlib.sha1(f"{t.parent.name}/{t.name}".encode()).digest())
        for test in shuffled[: 3 * wanted]:
            wanted -= wanted > 0 and convert_piglit_test(test, out)


def collect(out: Path) -> None:
    """Fill `out` with NAME.STAGE.spv; modules that share a NAME form one pipeline."""
    out.mkdir(parents=True, exist_ok=True)
    collect_embedded("mesa", list((ROOT / "mesa").rglob("libvulkan_radeon.so")), out)  # BVH builders, radix sort
    for name, packages in EMBEDDED.items():
        for package in packages:
            unpack(package, ROOT / "packages" / name)
        collect_embedded(name, sorted((ROOT / "packages" / name).rglob("*")), out)
    collect_piglit(out)
    shutil.rmtree(ROOT / "packages")
    for source in (HERE / "shaders").iterdir():
        to_spirv(source, out).rename(out / f"own-{source.name}.spv")

"""Input past a limit is refused by name before it can exhaust the stack or take long, and input at one is read."""

# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
# DEFINE: %{run} = aco-run --gfx=gfx10.3 --emit=none

# RUN: %exits 1 %{run} loops.aco | FileCheck %s --check-prefix=LOOPS
# RUN: %exits 1 %{run} loops.nir | FileCheck %s --check-prefix=LOOPS
# LOOPS: error: loops nest more than 512 deep
# RUN: %exits 1 %{run} breaks.aco | FileCheck %s --check-prefix=PREDECESSORS
# PREDECESSORS: error: a block may have at most 65535 predecessors
# RUN: %exits 1 %{run} --start-before=isel breaks.nir | FileCheck %s --check-prefix=BREAKS
# BREAKS: error: a loop may have at most 65000 breaks
# RUN: %exits 1 %{run} loops.comp | FileCheck %s --check-prefix=SOURCE-LOOPS
# SOURCE-LOOPS: loops.comp:131:{{.*}} error: loops nest more than 128 deep
# RUN: %exits 1 %{run} ifs.comp | FileCheck %s --check-prefix=IFS
# IFS: error: control flow nests more than 512 deep
# RUN: %exits 1 %{run} elses.comp | FileCheck %s --check-prefix=ELSES
# ELSES: error: {{.*}}nest too deeply

# RUN: %exits 1 %{run} sum.comp | FileCheck %s --check-prefix=EXPRESSION
# RUN: %exits 1 %{run} commas.comp | FileCheck %s --check-prefix=EXPRESSION
# RUN: %exits 1 %{run} arguments.comp | FileCheck %s --check-prefix=EXPRESSION
# RUN: %exits 1 %{run} includes.comp | FileCheck %s --check-prefix=EXPRESSION
# EXPRESSION: error: {{.*}}an expression may have at most 8192 tokens
# RUN: %exits 1 %{run} condition.comp | FileCheck %s --check-prefix=BRACKETS
# BRACKETS: condition.comp:3:{{.*}} error: a shader may have at most 1024 levels of brackets
# RUN: %exits 1 %{run} macros.comp | FileCheck %s --check-prefix=TOKENS
# TOKENS: error: a shader may have at most 16777216 tokens
# RUN: %exits 1 %{run} structs.comp | FileCheck %s --check-prefix=STRUCTS
# RUN: %exits 1 %{run} structs.spvasm | FileCheck %s --check-prefix=STRUCTS
# STRUCTS: error: a struct may have at most 65536 members
# RUN: %exits 1 %{run} types.spvasm | FileCheck %s --check-prefix=TYPES
# TYPES: error: types nest more than 255 deep
# RUN: %exits 1 %{run} blocks.spvasm | FileCheck %s --check-prefix=BLOCKS
# BLOCKS: error: a function may have at most 65536 blocks
# RUN: %exits 1 %{run} functions.comp | FileCheck %s --check-prefix=FUNCTIONS
# FUNCTIONS: error: a shader may have at most 4096 functions

# Lists, and macros that repeat statements, are no long expressions.
# RUN: %{run} --stop-before=nir-inline allowed.comp

# RUN: %exits 1 %{run} number.aco | FileCheck %s --check-prefix=NUMBER
# NUMBER: error: a temporary's number must be from 0 to 16777215
# RUN: %exits 1 %{run} word.aco | FileCheck %s --check-prefix=WORD
# WORD: error: unknown opcode 'v{{v+}}...v{{v+}}'

from pathlib import Path

HEADER = "#version 460\nlayout(binding = 0) buffer Words { uint a[]; };\n"
MODULE = "OpCapability Shader\n%s0 = OpTypeInt 32 0\n"


def main(body, before=""):
    return f"{HEADER}{before}void main() {{ {body} }}\n"


def series(pattern, count):
    return "".join(pattern.format(i, i + 1) for i in range(count))


FILES = {
    "loops.aco": "lm: %c = p_unit_test\n" + "loop { if %c { break }\n" * 513 + "}\n" * 513,
    "loops.nir": "decl_arg s1 1 %c\n" + "loop { @unit_test_amd (%c)\nif %c { break }\n" * 513 + "}\n" * 513,
    "breaks.aco": "lm: %c = p_unit_test\nloop {\n" + "if %c { break }\n" * 65536 + "}\n",
    "breaks.nir": "decl_arg s1 1 %c\nloop {\n" + "if %c { break }\n" * 65001 + "}\n",
    "loops.comp": main("while (a[0]++ < 9)\n" * 129 + ";"),
    "ifs.comp": main("if (a[0]++ < 9)\n" * 513 + "a[1] = 0;"),
    "elses.comp": main("if (a[0] == 1) a[1]++; else " * 5000 + ";"),
    "sum.comp": main("uint x = a[0]; a[0] = x" + "+x" * 100000 + ";"),
    "commas.comp": main("uint x = a[0]; a[0] = (x" + ",x" * 100000 + ");"),
    "arguments.comp": main("a[0] = " + "TWICE(" * 20 + "a[1]" + ")" * 20 + ";", "#define TWICE(x) x + x\n"),
    "includes.comp": '#version 460\n#include "sum.comp"\n',
    "condition.comp": main("", "#if " + "(" * 100000 + "1" + ")" * 100000 + "\n#endif\n"),
    "macros.comp": main("M40", "#define M0 a[0]++;\n" + series("#define M{1} M{0} M{0}\n", 40)),
    "structs.comp": main("S40 s, t; s = t;", "struct S0 { int x; };\n" + series("struct S{1} {{ S{0} a, b; }};\n", 40)),
    "structs.spvasm": MODULE + series("%s{1} = OpTypeStruct %s{0} %s{0}\n", 40),
    "types.spvasm": MODULE + series("%s{1} = OpTypeRuntimeArray %s{0}\n", 256),
    "blocks.spvasm": MODULE + series("%b{0} = OpLabel\n", 65537),
    "functions.comp": main("", series("void f{0}() {{}}\n", 4096)),
    "allowed.comp": main(
        "uint x = table[a[0]];" + "FOUR(" * 6 + "x = x * x + 1u" + ")" * 6 + "; a[0] = x" + "+x" * 4000 + ";",
        "#define FOUR(s) s; s; s; s\nconst uint table[] = uint[](" + "1u, " * 20000 + "2u);\n",
    ),
    "number.aco": "v1: %16777216 = p_unit_test\n",
    "word.aco": "v" * 100000 + "\n",
}
for name, text in FILES.items():
    Path(name).write_text(text)

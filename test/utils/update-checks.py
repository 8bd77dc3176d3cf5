"""utils/update-checks on small tests, each in a folder of its own."""

# RUN: %python %s %root/utils/update-checks %tools/..
# END.

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

TOOL, BUILD = sys.argv[1:]
EXAMPLES = Path(TOOL).parents[1] / "examples"
LOAD = "s[2] = s_load_dword s[0-1], 16\nv[1] = v_mul_f32 s[2], v[0]\n"
NO_LOAD = "v[1] = v_mul_f32 s[2], v[0]\n"
SUM = "v1: %5 = p_unit_test\n%6 = v_add_f32 %5, %5\n%sum = v_add_f32 %6, %5\np_unit_test %sum\n"
PRINT = "; RUN: aco-run --gfx=gfx10 --stop-after=isel %s | FileCheck %s --match-full-lines\n"


def waitcnt(gpus: str, prefixes: str = "CHECK") -> str:
    command = f"aco-run --gfx={gpus} --run-pass=waitcnt --split-input-file %s"
    return f"; RUN: {command} | FileCheck %s --match-full-lines --check-prefixes={prefixes}\n"


class UpdateChecks(unittest.TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a test.aco"
        self.said = ""

    def update(self, text: str | None, *flags: str, status: int = 0) -> str:
        if text is not None:
            self.path.write_bytes(text.encode())
        command = [sys.executable, TOOL, "--build", BUILD, *flags, str(self.path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.said = result.stdout + result.stderr
        self.assertEqual(result.returncode, status, self.said)
        return self.path.read_bytes().decode() if self.path.exists() else ""

    def refuses(self, text: str, reason: str) -> None:
        self.assertEqual(self.update(text, status=1), text)
        self.assertRegex(self.said, reason)

    def test_values_of_nir_become_variables(self) -> None:
        self.path = self.path.with_suffix(".nir")
        run = "; RUN: aco-run --gfx=gfx10 --stop-before=isel %s | FileCheck %s --match-full-lines\n"
        text = self.update(run + "32x2 %0 = @unit_test_divergent_amd\n%7 = fadd %0.x, %0.y\n@unit_test_amd (%7)\n")
        self.assertRegex(text, r"div 32 +\[\[FADD:%\[0-9\]\+\]\] = fadd (\[\[\w+\]\])\.x, \1\.y\n")
        self.assertIn("@unit_test_amd ([[FADD]])", text)
        renumbered = text.replace("%0", "%5").replace("%7", "%0")
        self.assertEqual(self.update(renumbered, "--check"), renumbered)

    def test_glsl_gets_its_checks_in_comments(self) -> None:
        self.path = self.path.with_suffix(".comp")
        self.path.with_name("data.glsl").write_text("layout(binding = 0) buffer Data { uint data; };\n")
        run = "// RUN: aco-run --gfx=gfx10 %s | FileCheck %s --match-full-lines\n"
        code = '#version 450\n#include "data.glsl"\nvoid main() { data = 77; }'
        text = self.update(f"{run}{code}  // CHECK: stale\n", "--replace=CHECK")
        self.assertIn(f"{code}\n//; CHECK: ", text)
        self.assertRegex(text, r"\n//; CHECK-NEXT: v_mov_b32\S* v\d, 0x4d\n")
        self.assertEqual(self.update(text, "--check"), text)

    def test_the_callers_debug_options_do_not_count(self) -> None:
        text = self.update(PRINT.replace("isel", "opt") + SUM.replace("p_unit_test %sum", "p_unit_test %6"))
        with mock.patch.dict(os.environ, ACO_DEBUG="noopt,novn"):
            self.assertEqual(self.update(text), text)

    def test_temporaries_become_variables(self) -> None:
        text = self.update(PRINT + SUM)
        self.assertIn(";; CHECK-NEXT: v1: [[ADD:%[0-9]+]] = v_add_f32 [[UNIT_TEST]], [[UNIT_TEST]]\n", text)
        self.assertIn(";; CHECK-NEXT: v1: %sum = v_add_f32 [[ADD]], [[UNIT_TEST]]\n", text)
        renumbered = text.replace("%5", "%91").replace("%6", "%2")
        self.assertEqual(self.update(renumbered), renumbered)
        self.assertEqual(self.said, "")

    def test_a_variable_past_the_ninth_of_its_line(self) -> None:
        line = " ".join(f"%%{number}" for number in [*range(1, 12), 1, 11])
        text = self.update(f"; RUN: echo {line} | FileCheck %s\n")
        self.assertIn("[[T_11:%[0-9]+]] [[T]] {{%[0-9]+}}{{$}}\n", text)

    def test_equal_outputs_share_a_prefix(self) -> None:
        runs = waitcnt("gfx10", "CHECK,OLD,TEN") + waitcnt("gfx11", "CHECK,OLD") + waitcnt("gfx12", "CHECK,NEW")
        first, second = self.update(f"{runs}{LOAD}; -----\n{NO_LOAD}").split("; -----")
        self.assertEqual(
            re.findall(r";; (\w+)-NEXT: (s_wait\w+)", first), [("OLD", "s_waitcnt"), ("NEW", "s_wait_kmcnt")]
        )
        self.assertEqual(re.findall(r";; (\w+-(?:LABEL|NOT))", second), ["CHECK-LABEL", "TEN-NOT"])

    def test_a_list_of_gpus(self) -> None:
        text = self.update(waitcnt("gfx9,gfx10,gfx11,gfx12") + LOAD)
        self.assertEqual(re.findall(r"LABEL: ; gfx=(\w+) shader=0", text), ["gfx9", "gfx10", "gfx11", "gfx12"])
        text = self.update(None, "--split-gpus")
        self.assertEqual(re.findall(r"prefixes=CHECK,(.*)", text), ["GFX9-TO-GFX11"] * 3 + ["GFX12"])
        self.assertEqual(re.findall(r";; (.*)-NEXT: s_wait", text), ["GFX9-TO-GFX11", "GFX12"])

    def test_assembly_through_a_definition_and_a_file(self) -> None:
        runs = "; DEFINE: %{run} = aco-run \\\n; DEFINE: --gfx=gfx10\n"
        runs += "; RUN: %{run} %s -o %t\n; RUN: cat %t | FileCheck %s\n"
        text = self.update(runs + LOAD)
        self.assertIn(";; CHECK: main:{{$}}\n;; CHECK-NEXT: s_load_dword s2, s[0:1], 0x10{{$}}\n", text)

    def test_comments_and_written_checks_stay(self) -> None:
        written = f"{NO_LOAD}; CHECK: {{{{.*}}}} shader=1\n; CHECK-NOT: s_wait\n"
        text = self.update(waitcnt("gfx10") + LOAD) + "; -----\n" + written
        text = text.replace(";; CHECK-NEXT: s_waitcnt", "; The wait.\n;; CHECK-NEXT: s_waitcnt")
        text = self.update(text.replace("s[0-1], 16\nv", "s[0-1], 32\nv"))
        self.assertIn("%0:s[0-1], 32\n; The wait.\n;; CHECK-NEXT: s_waitcnt", text)
        self.assertTrue(text.endswith("; -----\n" + written))

    def test_written_checks_go_only_on_request(self) -> None:
        text = waitcnt("gfx10") + LOAD + "s_nop ; CHECK: s_nop\n; OTHER: kept\n"
        self.assertEqual(self.update(text), text)
        self.assertIn("see --replace", self.said)
        self.assertIn("s_nop\n; OTHER: kept\n;; CHECK: BB0\n", self.update(None, "--replace=CHECK,OTHER"))

    def test_a_written_check_that_fails(self) -> None:
        self.refuses(self.update(PRINT + SUM) + "; CHECK: absent\n", r"(?s):1: error: a hand-written check.*absent")

    def test_conflicting_run_lines(self) -> None:
        reason = r":1: error: this RUN line shares CHECK with line 2, .*\n  here:  s_waitcnt.*\n  there: s_wait_kmcnt"
        self.refuses(waitcnt("gfx10") + waitcnt("gfx12") + LOAD, reason)
        self.refuses(waitcnt("gfx10") + waitcnt("gfx11", "CHECK,OWN") + LOAD + "; OWN: x\n", "which has hand-written")

    def test_run_lines_that_give_nothing(self) -> None:
        self.refuses(PRINT + "v_bad\n", r"fails with status 1\n.*aco:2:1: error")
        self.refuses("; RUN: true | FileCheck %s\n", "prints nothing")
        self.refuses("; RUN: true \\\n", "nothing continues it")
        self.refuses("; RUN: echo $$ | FileCheck %s\n", "changes from one run to the next")

    def test_removed_checks_are_reported(self) -> None:
        self.assertNotIn("GONE", self.update(PRINT + SUM + ";; GONE: something\n"))
        self.assertIn(":6: warning: the GONE checks here are removed", self.said)

    def test_check_only_shows_the_difference(self) -> None:
        self.assertEqual(self.update(PRINT + SUM, "--check", status=1), PRINT + SUM)
        self.assertIn("\n+;; CHECK: BB0\n", self.said)

    def test_line_ends(self) -> None:
        plain = self.update(PRINT + SUM)
        self.assertEqual(self.update((PRINT + SUM).replace("\n", "\r\n")), plain.replace("\n", "\r\n"))
        self.assertEqual(self.update(PRINT + SUM.rstrip()), plain)
        self.assertEqual(self.update("\ufeff" + PRINT + SUM), "\ufeff" + plain)

    def test_output_that_looks_like_syntax(self) -> None:
        (self.path.parent / "out").write_text("a{{b}} [[c]] [%1] {{{\n\nRUN: false\nexpected-error END.\n")
        text = self.update("; RUN: cat %S/out | FileCheck %s\n")
        self.assertIn(";; CHECK: a{{[{]}}{{[{]}}b}} {{[[]}}{{[[]}}c]] {{[[]}}[[T:%[0-9]+]]] ", text)
        self.assertIn(";; CHECK-EMPTY:\n;; CHECK-NEXT: RUN{{[:]}} false{{$}}\n", text)

    def test_messages_with_paths_and_line_numbers(self) -> None:
        text = self.update("; RUN: not aco-run --gfx=gfx10 %s 2>&1 | FileCheck %s\nv_bad\n")
        self.assertIn(";; CHECK: {{.*}}:3:1: error:", text)

    def test_a_pass_that_is_not_needed(self) -> None:
        self.update(waitcnt("gfx10") + NO_LOAD)
        self.assertIn(":1: warning: the checks also pass with 'waitcnt' turned off", self.said)
        self.update(waitcnt("gfx10") + LOAD)
        self.assertNotIn("warning", self.said)

    def test_a_name_of_the_greatest_length(self) -> None:
        self.path = self.path.with_name("n" * 251 + ".aco")
        self.assertIn(";; CHECK", self.update(PRINT + SUM))

    def test_a_folder_that_is_missing(self) -> None:
        self.path = self.path.parent / "missing/new.aco"
        self.update(None, "--from-log", str(EXAMPLES / "tint.log"), "--gfx=gfx10.3", "--pass=waitcnt", status=1)
        self.assertIn("missing/new.aco: error: cannot write the test", self.said)

    def test_a_run_line_after_the_end_mark(self) -> None:
        self.assertNotIn(";; CHECK", self.update("; END.\n" + PRINT + SUM))
        self.assertIn(":2: warning: lit does not read a RUN line", self.said)
        self.assertIn(";; CHECK", self.update(PRINT + "; END.\n" + SUM))
        self.assertNotIn("warning", self.said)

    def test_from_a_log(self) -> None:
        flags = ["--from-log", str(EXAMPLES / "tint.log"), "--gfx=gfx10.3", "--pass=waitcnt"]
        self.assertEqual(self.update(None, *flags, "--shader=9", status=1), "")
        code, checks = self.update(None, *flags).split(";; CHECK", 1)
        self.assertIn("image_sample", code)
        self.assertNotIn("vmcnt(0)", code)
        self.assertIn("vmcnt(0)", checks)
        self.update(None, *flags, status=1)
        self.assertIn("the file exists", self.said)


unittest.main(argv=sys.argv[:1])

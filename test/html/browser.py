"""The page works in a browser, with the mouse and with the keyboard."""

# REQUIRES: chromium
# RUN: aco-run -O0 --emit=html %S/Inputs/moves.aco -o %t.small.html
# RUN: aco-gen --gfx=gfx11 --size=1500 --seed=1 | aco-run --emit=html - -o %t.large.html
# RUN: aco-run --emit=html --html-passes=nir-divergence,isel %root/test/faulty/Inputs/shader.nir -o %t.nir.html
# RUN: env PYTHONPATH=%S/Inputs %python %s %chromium %t.small.html %t.large.html %t.nir.html

import sys
from pathlib import Path

from devtools import Tab, open_tab


def column(number: int, selector: str = "") -> str:
    return f"#rows .cell:nth-child({number}){selector}"


def check_lights(tab: Tab) -> None:
    assert tab.texts(".head b") == ["isel", "ra", "assembly"]
    copy = tab.evaluate("data.families[0][1]")
    assert copy in tab.texts(column(2, ".added .value"))
    tab.click(column(1, " .value"), "%a")
    assert tab.texts(column(1, " .lit")) == ["%a"] * 3
    assert tab.texts(column(2, " .lit")) == ["%a", copy, "%a", copy, "%a"]
    assert tab.texts(column(2, " .definition")) == ["%a", copy]
    assert tab.texts(column(3, " .lit")) == ["v2", "v0", "v0"]

    tab.click(column(1, " .opcode"), "v_fmac_f32")
    assert tab.texts(column(3, ".kin .opcode")) == ["v_mov_b32_e32", "v_fmac_f32_e32"]
    tab.click(column(3, " .register"), "v1")
    assert tab.texts(column(1, " .definition")) == ["%b"]
    tab.click(column(2, " .register"), ":v[2]")
    assert set(tab.texts("#rows .lit")) == {":v[2]", "v2"}


def check_keyboard(tab: Tab) -> None:
    tab.press("Escape", "ArrowLeft", "v", "Enter")
    assert tab.texts("#cursor .lit") == ["%sum"]
    tab.press("n", "n")
    assert tab.texts("#cursor .opcode") == ["v_add_f32"]
    assert tab.texts("#linear .current text") == ["BB1"]
    tab.press("d")
    assert tab.texts("#cursor .opcode") == ["v_fmac_f32"]
    tab.press("/", *"%joined", "Enter")
    assert tab.texts("#cursor .opcode") == ["p_phi"]
    tab.press("]")
    assert tab.texts(".head b")[0] not in ("isel", "ra")

    background = "getComputedStyle(document.body).backgroundColor"
    before = tab.evaluate(background)
    tab.press("t")
    assert tab.evaluate(background) != before


def check_graphs(tab: Tab) -> None:
    assert tab.texts("#logical .node text") == ["BB0", "BB1", "BB4", "BB6"]
    assert (len(tab.texts("#linear .node")), len(tab.texts("#linear .edge"))) == (7, 8)
    tab.click("#linear .node text", "BB3")
    assert "invert" in tab.texts("#cursor")[0]
    assert "peak 3 · 16 waves up to 32" in tab.texts("#plots h2")[0]
    tab.click("#vgprs")
    assert tab.texts("#cursor .opcode")


def check_input_stays_text(tab: Tab) -> None:
    tab.click("#passes button", "input")
    assert "</script><script>window.escaped = 1</script>" in tab.texts(column(1, " .comment"))[0]
    assert tab.evaluate("[window.escaped, document.images.length, document.scripts.length]") == [None, 0, 2]


def check_moved_line(tab: Tab) -> None:
    marks = """{
        const column = (...origins) => ({ lines: origins.map(origin => ({ origin, text: "s_nop" })) });
        alignColumns([column(1, 2, 3, 4), column(2, 3, 1, 5)]).map(row => row.marks[1])
    }"""
    assert tab.evaluate(marks) == ["moved-away", "", "", "moved", "added", "removed"]


def check_large_program(tab: Tab) -> None:
    tab.evaluate("columns.forEach(column => openColumns.add(column)); layOut()")
    is_whole = """columns.every((column, c) => {
        const shown = grid.rows.map(row => row.lines[c]).filter(Boolean);
        return shown.length === column.lines.length && shown.every((line, i) => line === column.lines[i]);
    })"""
    assert tab.evaluate(is_whole)
    tab.press("End")
    assert "s_endpgm" in tab.texts("#rows .opcode")
    assert len(tab.texts("#rows .row")) < 100 < tab.evaluate("grid.rows.length")


def check_nir(tab: Tab) -> None:
    assert tab.texts(".head b") == ["nir-divergence", "isel"]
    tab.click(column(1, " .value"), "%first")
    assert tab.texts(column(1, " .definition")) == tab.texts(column(2, " .definition")) == ["%first"]
    assert tab.texts("#logical .node text")[:2] == ["b0", "b1"]
    tab.click(column(1, " .opcode"), "@store_shared")
    assert "ds_write_b32" in tab.texts(column(2, ".kin .opcode"))


def main() -> None:
    chromium, small, large, nir = sys.argv[1:]
    with open_tab(chromium) as tab:
        tab.load(Path(small))
        for check in (check_lights, check_keyboard, check_graphs, check_input_stays_text, check_moved_line):
            assert not tab.problems(), tab.problems()
            check(tab)
        assert not tab.problems(), tab.problems()
        tab.load(Path(large))
        check_large_program(tab)
        assert not tab.problems(), tab.problems()
        tab.load(Path(nir))
        check_nir(tab)
        assert not tab.problems(), tab.problems()


main()

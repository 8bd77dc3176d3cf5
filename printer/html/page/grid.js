// The table of columns. Only the rows in view are in the document, so its speed does not depend on the program's size.

const ROW_HEIGHT = 18;
const MARKS = ["changed", "moved", "removed", "added"];
const SIGNS = { added: "+", removed: "−", changed: "~", moved: "↕", "moved-away": "↕" };

class Grid {
  node = byId("grid");
  columns = [];
  rows = [];
  /** The cursor. */
  row = 0;
  column = 0;
  highlight = null;
  /** The rows that the highlight touches. */
  litRows = [];
  /** For each mark, the rows that have it. */
  markedRows = {};

  get line() { return this.rows[this.row]?.lines[this.column]; }
  get pageRows() { return Math.max(1, Math.floor((this.node.clientHeight - byId("heads").offsetHeight) / ROW_HEIGHT)); }

  show(columns, rows, hasWholeLines) {
    Object.assign(this, { columns, rows });
    this.markedRows = Object.fromEntries(MARKS.map((mark) => [mark, []]));
    rows.forEach((row, r) => row.marks.forEach((mark) => this.markedRows[mark]?.push(r)));
    const widths = columns.map((column) => {
      const lengths = Uint32Array.from(column.lines, ({ text }) => (hasWholeLines ? text : text.split(";")[0]).length);
      const share = lengths.sort()[Math.floor((lengths.length - 1) * (hasWholeLines ? 1 : 0.95))];
      const width = share + (column instanceof SourceColumn ? 11 : 4);
      return hasWholeLines ? `minmax(${clamp(width, 40, 2000)}ch, 1fr)` : `minmax(40ch, ${clamp(width, 40, 110)}fr)`;
    });
    this.node.style.setProperty("--columns", widths.join(" "));
    this.node.ariaRowCount = rows.length + 1;
    byId("extent").style.height = `${rows.length * ROW_HEIGHT}px`;
    byId("heads").replaceChildren(...columns.map((column, c) => this.makeHead(column, c)));
    this.light(this.highlight);
  }

  makeHead(column, c) {
    const head = element("div", "head", element("b", "", column.name), " ", element("small", "", column.size));
    for (const mark of MARKS.toReversed()) {
      const count = this.rows.reduce((sum, row) => sum + (row.marks[c] === mark), 0);
      if (count) head.append(" ", element("span", `count ${mark}`, SIGNS[mark] + count));
    }
    return Object.assign(head, { role: "columnheader", title: column.summary });
  }

  light(highlight) {
    this.highlight = highlight;
    this.litRows = [];
    if (highlight)
      this.rows.forEach((row, r) => row.lines.some((line) => line && highlight.touches(line)) && this.litRows.push(r));
    this.drawRuler();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.node.scrollTop / ROW_HEIGHT) - 4);
    const rows = this.rows.slice(first, first + this.pageRows + 10);
    byId("rows").style.top = `${first * ROW_HEIGHT}px`;
    byId("rows").replaceChildren(...rows.map((row, i) => this.makeRow(row, first + i)));
    [...byId("heads").children].forEach((head, c) => head.classList.toggle("current", c === this.column));
    this.node.setAttribute("aria-activedescendant", "cursor");
  }

  makeRow(row, r) {
    const cells = this.columns.map((_, c) => this.makeCell(row, r, c));
    const node = element("div", row.hidden ? "row fold" : "row", ...cells);
    return Object.assign(node, { role: "row", ariaRowIndex: r + 2 });
  }

  makeCell(row, r, c) {
    const [line, mark] = [row.lines[c], row.marks[c] ?? ""];
    const cell = element("div", `cell ${mark}`, element("span", "sign", SIGNS[mark] ?? ""));
    Object.assign(cell, { role: "gridcell", place: [r, c] });
    if (r === this.row && c === this.column) cell.id = "cursor";
    if (row.hidden) cell.append(`⋯ ${counted(row.hidden, "row")}`);
    if (row.lines.some((other) => other?.label)) cell.classList.add("label");
    if (!line) return cell;
    if (this.columns[c] instanceof SourceColumn) cell.append(element("span", "number", line.origin));
    if (this.highlight?.origins.has(line.origin)) cell.classList.add("kin");
    cell.append(...this.makeTokens(line, mark === "changed" && !line.ir ? row.lines[c - 1] : null));
    cell.title = line.text;
    return cell;
  }

  /** Marks the tokens that the line `before` lacks. */
  makeTokens(line, before) {
    const old = before && new Set(tokensOf(before).map((token) => token.text));
    const isLit = this.highlight?.touches(line);
    return tokensOf(line).map((token) => {
      if (token.kind === "plain") return token.text;
      const style = isLit && this.highlight.styleOf(token) || (old && !old.has(token.text) ? "differs" : "");
      return Object.assign(element("span", `${token.kind} ${style}`, token.text), { token });
    });
  }

  /** Scrolls no more than it takes to show the cursor, unless that is far away. */
  reveal() {
    const top = this.node.scrollTop / ROW_HEIGHT;
    const nearest = clamp(top, this.row - this.pageRows + 1, this.row);
    this.node.scrollTop = ROW_HEIGHT * (Math.abs(nearest - top) > 2 ? this.row - (this.pageRows >> 1) : nearest);
    const { offsetLeft, offsetWidth } = byId("heads").children[this.column];
    const leastLeft = offsetLeft + offsetWidth - this.node.clientWidth;
    if (offsetWidth <= this.node.clientWidth) this.node.scrollLeft = clamp(this.node.scrollLeft, leastLeft, offsetLeft);
    else this.node.scrollLeft = clamp(this.node.scrollLeft, offsetLeft, leastLeft);
  }

  /** The whole program in the height of the window: changes on the left, lit rows on the right. */
  drawRuler() {
    const canvas = byId("ruler");
    Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
    const pen = canvas.getContext("2d");
    const scale = canvas.height / this.rows.length;
    const paint = (rows, colour, x, leastHeight) => {
      pen.fillStyle = getComputedStyle(canvas).getPropertyValue(colour);
      for (const y of new Set(rows.map((r) => Math.floor(r * scale))))
        pen.fillRect(x, y, 5, Math.max(leastHeight, Math.ceil(scale)));
    };
    for (const [mark, rows] of Object.entries(this.markedRows)) paint(rows, `--${mark}`, 1, 1);
    paint(this.litRows, "--lit-strong", 8, 3);
  }
}

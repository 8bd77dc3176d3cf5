// Ties the views together: which columns are open, where the cursor is, what is lit, and the controls for all that.

const data = JSON.parse(byId("data").textContent);
const columns = makeColumns(data);
const stages = columns.filter((column) => column instanceof StageColumn);
const grid = new Grid();
const graphs = ["logical", "linear"].map((cfg) => new Graph(cfg, goToBlock));
const plots = ["vgprs", "sgprs"].map((bank) => new Plot(bank, goToInstruction));
const openColumns = new Set(firstColumns());

const isOn = (id) => byId(id).ariaPressed === "true";
const currentColumn = () => grid.columns[grid.column];

/** Those that the command line chose; else the start, the end of SSA, and the result. */
function firstColumns() {
  const chosen = stages.filter((stage) => stage.chosen);
  if (chosen.length) return chosen;
  return [stages[0], stages.findLast((stage) => stage.vgprs) ?? stages[0], columns.at(-1)];
}

// ---- Showing ----

/** Aligns the open columns anew. The cursor goes to `focus`, and keeps its instruction and its place in the window. */
function layOut(focus = currentColumn()) {
  const shown = columns.filter((column) => openColumns.has(column));
  const oldLines = new Set(grid.rows[grid.row]?.lines.filter(Boolean));
  const origin = [...oldLines].find((line) => line.origin)?.origin;
  const offset = grid.row * ROW_HEIGHT - grid.node.scrollTop;
  const rows = alignColumns(shown);
  grid.show(shown, isOn("fold") ? foldRows(rows) : rows, isOn("wide"));

  const find = (test) => grid.rows.findIndex((row) => row.lines.some((line) => line && test(line)));
  const same = find((line) => oldLines.has(line));
  grid.row = same >= 0 ? same : Math.max(0, find((line) => line.origin >= origin));
  grid.node.scrollTop = grid.row * ROW_HEIGHT - offset;
  columns.forEach((column, i) => byId("passes").children[i].ariaPressed = openColumns.has(column));
  moveTo(grid.row, shown.includes(focus) ? shown.indexOf(focus) : grid.column);
}

function moveTo(row, column = grid.column) {
  grid.row = clamp(row, 0, grid.rows.length - 1);
  grid.column = clamp(column, 0, grid.columns.length - 1);
  grid.reveal();
  refresh();
}

/** The field of the nearest line of a column, at or above the cursor, that has it. */
function nearCursor(column, field) {
  const c = grid.columns.indexOf(column);
  for (let r = grid.row; r >= 0 && c >= 0; --r)
    if (grid.rows[r].lines[c]?.[field] !== undefined) return grid.rows[r].lines[c][field];
}

/** The cursor's stage if that is in SSA form, else the last open one that is, else the last that is. */
function plottedStage() {
  return [...stages, ...grid.columns, currentColumn().stage].findLast((stage) => stage.vgprs);
}

function refresh() {
  grid.draw();
  const column = currentColumn();
  const litLines = grid.litRows.map((r) => grid.rows[r].lines[grid.column])
    .filter((line) => line && grid.highlight.touches(line));
  const { line } = grid;
  const place = element("small", "", column.name + (line?.origin ? `, from line ${line.origin}` : ""));
  byId("current").replaceChildren(place, ...line ? grid.makeTokens(line) : []);
  describeHighlight(litLines);
  if (!isOn("panels")) return;

  const block = nearCursor(column instanceof SourceColumn ? column.stage : column, "block");
  document.body.classList.toggle("nir", Boolean(column.stage.isNir));
  for (const graph of graphs) graph.show(column.stage, block, new Set(litLines.map((line) => line.block)));
  const stage = plottedStage();
  for (const plot of plots) plot.show(stage, nearCursor(stage, "number"));
}

function describeHighlight(litLines) {
  if (!grid.highlight)
    return byId("selection").replaceChildren(element("small", "", "Click a value, a register or a line to follow it."));
  byId("selection").replaceChildren(
    element("b", "", grid.highlight.title),
    element("small", "", `${counted(litLines.length, "line")} in ${currentColumn().name}`),
    ...[["Definition (d)", "d"], ["Previous (N)", "N"], ["Next (n)", "n"]]
      .filter(([, key]) => key !== "d" || grid.highlight instanceof ValueHighlight)
      .map(([label, key]) => button(label, () => { COMMANDS[key](); grid.node.focus(); })));
}

// ---- Commands ----

function light(highlight) {
  grid.light(highlight);
  refresh();
}

function highlightFor(token, line) {
  const scope = line ? line.scope || 0 : ANY_SCOPE;
  if (token?.value) return new ValueHighlight(token.value, scope, data.families, grid.columns);
  if (token?.register) return new RegisterHighlight(token.text);
  return line?.origin ? new LineHighlight(line.origin) : null;
}

function lightNextToken() {
  const { line, highlight } = grid;
  if (!line) return;
  const tokens = tokensOf(line).filter((token, i, all) => token.value || token.register && !all[i - 1]?.value);
  const turn = highlight?.line === line ? (highlight.turn + 1) % (tokens.length + 1) : 0;
  const next = highlightFor(tokens[turn], line);
  light(next && Object.assign(next, { line, turn }));
}

/** Goes to the next row that passes the test, around the end if need be. Returns whether there is one. */
function seek(direction, test) {
  const count = grid.rows.length;
  for (let step = 1; step <= count; ++step) {
    const r = (grid.row + direction * step + count) % count;
    if (!test(grid.rows[r].lines[grid.column], r)) continue;
    moveTo(r);
    return true;
  }
  return false;
}

/** Prefers the cursor's column, and leaves it if nothing there passes the test. */
function seekLit(direction, test = (line) => grid.highlight.touches(line)) {
  if (!grid.highlight || seek(direction, (line) => line && test(line))) return;
  const columnIn = (r) => grid.rows[r].lines.findIndex((line) => line && test(line));
  if (seek(direction, (_, r) => columnIn(r) >= 0)) moveTo(grid.row, columnIn(grid.row));
}

const startsChange = (_, r) => hasChange(grid.rows[r]) && (r === 0 || !hasChange(grid.rows[r - 1]));

/** Opens the column and unfolds the line, if that is what it takes. */
function goToLine(column, line) {
  const rowOf = () => grid.rows.findIndex((row) => row.lines.includes(line));
  if (rowOf() < 0) {
    openColumns.add(column);
    byId("fold").ariaPressed = false;
    layOut(column);
  }
  moveTo(rowOf(), grid.columns.indexOf(column));
  grid.node.focus();
}

function goToBlock(block) {
  const firstLineIn = (column) => column.lines.find((line) => line.block === block);
  const column = [currentColumn(), currentColumn().stage].find(firstLineIn);
  goToLine(column, firstLineIn(column));
}

function goToInstruction(stage, number) { goToLine(stage, stage.lines.find((line) => line.number === number)); }

function goToPeak(bank) {
  const stage = plottedStage();
  if (stage) goToInstruction(stage, peakOf(stage[bank].demand));
}

function toggleColumn(column) {
  if (!openColumns.has(column)) openColumns.add(column);
  else if (openColumns.size > 1) openColumns.delete(column);
  layOut(openColumns.has(column) ? column : currentColumn());
}

/** Replaces the cursor's column with its neighbour in the pipeline. */
function stepColumn(direction) {
  const next = columns[columns.indexOf(currentColumn()) + direction];
  if (!next) return;
  if (!openColumns.has(next)) openColumns.delete(currentColumn());
  openColumns.add(next);
  layOut(next);
}

function toggle(id) {
  byId(id).ariaPressed = !isOn(id);
  document.body.classList.toggle("bare", !isOn("panels"));
  layOut();
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  grid.drawRuler();
}

function search(text) {
  const tokens = tokenize(text);
  light(text ? highlightFor(tokens.length === 1 ? tokens[0] : null) ?? new TextHighlight(text) : null);
}

const COMMANDS = {
  ArrowUp: () => moveTo(grid.row - 1),
  ArrowDown: () => moveTo(grid.row + 1),
  ArrowLeft: () => moveTo(grid.row, grid.column - 1),
  ArrowRight: () => moveTo(grid.row, grid.column + 1),
  PageUp: () => moveTo(grid.row - grid.pageRows),
  PageDown: () => moveTo(grid.row + grid.pageRows),
  Home: () => moveTo(0),
  End: () => moveTo(Infinity),
  Enter: lightNextToken,
  Escape: () => light(null),
  d: () => seekLit(-1, (line) => grid.highlight.defines(line)),
  n: () => seekLit(1),
  N: () => seekLit(-1),
  c: () => seek(1, startsChange),
  C: () => seek(-1, startsChange),
  b: () => seek(1, (line) => line?.label),
  B: () => seek(-1, (line) => line?.label),
  v: () => goToPeak("vgprs"),
  s: () => goToPeak("sgprs"),
  "[": () => stepColumn(-1),
  "]": () => stepColumn(1),
  o: () => toggle("fold"),
  w: () => toggle("wide"),
  g: () => toggle("panels"),
  t: () => setTheme(!document.documentElement.classList.contains("dark")),
  "/": () => { byId("search").focus(); byId("search").select(); },
  "?": () => byId("help").showModal(),
};

// ---- Controls ----

function onKey(event) {
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;  // Both together are AltGr.
  if (isShortcut || byId("help").open) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter") seekLit(1);
    if (event.key === "Enter" || event.key === "Escape") grid.node.focus();
  } else if (COMMANDS[event.key] && !(event.key === "Enter" && event.target.matches("button"))) {
    event.preventDefault();
    COMMANDS[event.key]();
  }
}

function onClick({ target }) {
  if (!getSelection().isCollapsed) return;  // The user is marking text to copy it.
  const place = target.closest(".cell")?.place;
  if (place) [grid.row, grid.column] = place;
  if (grid.rows[grid.row].hidden) toggle("fold");
  else if (place || target.token) light(highlightFor(target.token, grid.line));
}

function start() {
  document.title = `${data.file} · ${data.gpu}`;
  byId("file").textContent = data.file;
  const facts = [data.shader, `${data.gpu} wave${data.wave}`];
  const { vgprs, sgprs, waves } = data.allocation ?? {};
  if (data.allocation)
    facts.push(`${counted(vgprs, "VGPR")}, ${counted(sgprs, "SGPR")}, ${counted(waves, "wave")} per SIMD`);
  byId("facts").textContent = byId("facts").title = facts.join(" · ");
  byId("passes").append(...columns.map((column) => Object.assign(button(column.name, () => toggleColumn(column)), {
    className: column.isIdle ? "idle" : "",
    title: column.summary + (column.isIdle ? " (changed nothing)" : ""),
  })));

  for (const [id, key] of Object.entries({ fold: "o", wide: "w", panels: "g", theme: "t", "show-help": "?" }))
    byId(id).onclick = COMMANDS[key];
  byId("search").oninput = (event) => search(event.target.value.trim());
  byId("ruler").onclick = ({ offsetY, target }) => moveTo(Math.floor(offsetY / target.clientHeight * grid.rows.length));
  byId("rows").onclick = byId("current").onclick = onClick;
  grid.node.onscroll = () => grid.draw();
  document.onkeydown = onKey;
  window.onresize = () => { grid.drawRuler(); refresh(); };

  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.onchange = () => setTheme(prefersDark.matches);
  setTheme(prefersDark.matches);
  layOut();
  grid.node.focus();
}

start();

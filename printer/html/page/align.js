// Lays columns out in common rows, so that an instruction stands beside what it was and what it becomes.
//
// Neighbours are matched as in a patience diff: lines with equal keys are paired in order, the longest rising run of
// pairs is kept, and the gaps between them are matched again with a looser key. That takes n log n steps.

const KEYS = [
  (line, ir) => `${line.origin} ${opcodeOf(ir, line.scope)} ${/%\w+/.exec(ir) ?? ir}`,
  (line, ir) => `${line.origin} ${opcodeOf(ir, line.scope)}`,
  (line) => line.origin,
];

const keyOf = (line, level) => line.label ?? ((line.keys ??= [])[level] ??= KEYS[level](line, line.ir ?? line.text));

/** The longest subsequence of pairs whose first elements rise. */
function longestRisingRun(pairs) {
  const ends = [];
  const before = pairs.map(([value], i) => {
    let low = 0;
    for (let high = ends.length; low < high;) {
      const middle = (low + high) >> 1;
      if (pairs[ends[middle]][0] < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = i;
    return ends[low - 1];
  });
  const run = [];
  for (let i = ends.at(-1); i !== undefined; i = before[i]) run.push(pairs[i]);
  return run.reverse();
}

/** `partners` has for each line on the right its line on the left, or -1. `moved` holds lines of both sides. */
function matchLines(left, right) {
  const partners = new Int32Array(right.length).fill(-1);
  const moved = new Set();

  function match(leftStart, leftEnd, rightStart, rightEnd, level) {
    if (level === KEYS.length || leftStart === leftEnd || rightStart === rightEnd) return;
    const waiting = new Map();
    for (let i = leftEnd - 1; i >= leftStart; --i) {
      if (moved.has(left[i])) continue;
      const key = keyOf(left[i], level);
      if (!waiting.get(key)?.push(i)) waiting.set(key, [i]);
    }
    const pairs = [];
    for (let j = rightStart; j < rightEnd; ++j) {
      const i = moved.has(right[j]) ? undefined : waiting.get(keyOf(right[j], level))?.pop();
      if (i !== undefined) pairs.push([i, j]);
    }
    const run = longestRisingRun(pairs);
    for (const [i, j] of run) partners[j] = i;
    if (level === 0) for (const [i, j] of pairs) if (partners[j] < 0) moved.add(left[i]).add(right[j]);
    for (const [i, j] of [...run, [leftEnd, rightEnd]]) {
      match(leftStart, i, rightStart, j, level + 1);
      [leftStart, rightStart] = [i + 1, j + 1];
    }
  }

  match(0, left.length, 0, right.length, 0);
  return { partners, moved };
}

/** How a cell differs from the one on its left. Only IR and IR can be compared word for word. */
function markOf(before, line, left, right, moved) {
  if (!before && !line) return "";
  // Selection replaces every line, so marks would say nothing.
  if (left.stage?.isNir && !right.stage.isNir) return "";
  if (moved.has(line ?? before)) return line ? "moved" : "moved-away";
  if (!before) return line.origin || right instanceof StageColumn ? "added" : "";
  if (!line) return left instanceof SourceColumn || before.label && right instanceof AssemblyColumn ? "" : "removed";
  if (left instanceof StageColumn && right instanceof StageColumn) return before.text === line.text ? "" : "changed";
  return line.ir && opcodeOf(line.ir) !== opcodeOf(before.text) ? "changed" : "";
}

/** A row has `lines` and `marks`, each indexed by column. */
function alignColumns(columns) {
  let rows = columns[0].lines.map((line) => ({ lines: [line], marks: [] }));
  for (let c = 1; c < columns.length; ++c) {
    const [left, right] = [columns[c - 1], columns[c]];
    const { partners, moved } = matchLines(left.lines, right.lines);
    const merged = [];
    let next = 0;
    const place = (row, line) => {
      row.lines[c] = line;
      row.marks[c] = markOf(row.lines[c - 1], line, left, right, moved);
      merged.push(row);
    };
    right.lines.forEach((line, j) => {
      if (partners[j] < 0) return place({ lines: [], marks: [] }, line);
      while (rows[next].lines[c - 1] !== left.lines[partners[j]]) place(rows[next++], undefined);
      place(rows[next++], line);
    });
    while (next < rows.length) place(rows[next++], undefined);
    rows = merged;
  }
  return rows;
}

const hasChange = (row) => row.marks.some(Boolean);

/** Keeps the changes, two rows around each, and the labels. A row with `hidden` stands for so many others. */
function foldRows(rows) {
  const folded = [];
  rows.forEach((row, i) => {
    const isNearChange = rows.slice(Math.max(i - 2, 0), i + 3).some(hasChange);
    if (isNearChange || row.lines.some((line) => line?.label)) folded.push(row);
    else if (folded.at(-1)?.hidden) ++folded.at(-1).hidden;
    else folded.push({ lines: [], marks: [], hidden: 1 });
  });
  return folded;
}

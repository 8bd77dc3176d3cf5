// Draws one CFG in layers. Blocks are in program order, so an edge to an earlier block closes a loop. A short edge has
// a gap of its own in each layer that it crosses. Others run in lanes: forward on the right, backward on the left.

const NODE = { width: 42, height: 20, pitchX: 47, pitchY: 40, gap: 14, lane: 6, margin: 12 };
const LONGEST_SHORT_EDGE = 8;

/** Gives each edge the innermost lane that is free. Edges to one block share theirs. Returns the number of lanes. */
function assignLanes(edges) {
  const bundles = new Map();
  for (const edge of edges) {
    if (!bundles.has(edge.to)) bundles.set(edge.to, { top: edge.top, bottom: edge.bottom });
    const bundle = edge.bundle = bundles.get(edge.to);
    Object.assign(bundle, { top: Math.min(bundle.top, edge.top), bottom: Math.max(bundle.bottom, edge.bottom) });
  }
  const laneEnds = [];
  for (const bundle of [...bundles.values()].sort((a, b) => a.bottom - b.bottom || b.top - a.top)) {
    const free = laneEnds.findIndex((end) => end <= bundle.top);
    bundle.lane = free < 0 ? laneEnds.length : free;
    laneEnds[bundle.lane] = bundle.bottom;
  }
  return laneEnds.length;
}

/** `cfg` is "logical" or "linear". Blocks that are no part of it get no node. */
function layOutGraph(blocks, cfg) {
  const all = blocks.map((block, index) => ({ block, index, layer: 0, isUsed: index === 0 }));
  const edges = all.flatMap((to) => to.block[cfg].map((from) => ({ from: all[from], to })));
  for (const { from, to } of edges) from.isUsed = to.isUsed = true;
  const nodes = all.filter((node) => node.isUsed);

  const layers = nodes.length ? [] : [[]];
  for (const node of nodes) {
    for (const from of node.block[cfg]) if (from < node.index) node.layer = Math.max(node.layer, all[from].layer + 1);
    // What follows a loop stands below all of it.
    if (node.block.kinds.includes("loop-exit")) node.layer = Math.max(node.layer, layers.length);
    (layers[node.layer] ??= []).push(node);
  }
  for (const edge of edges) {
    edge.isBack = edge.to.index <= edge.from.index;
    edge.isLong = !edge.isBack && edge.to.layer > edge.from.layer + LONGEST_SHORT_EDGE;
    edge.top = Math.min(edge.from.layer, edge.to.layer);
    edge.bottom = Math.max(edge.from.layer, edge.to.layer);
    edge.gaps = [];
    if (edge.isBack || edge.isLong) continue;
    for (let layer = edge.top + 1; layer < edge.bottom; ++layer) {
      edge.gaps.push({ index: edge.from.index });
      layers[layer].push(edge.gaps.at(-1));
    }
  }
  const widthOf = (item) => item.block ? NODE.pitchX : NODE.gap;
  const widths = layers.map((layer) => layer.reduce((sum, item) => sum + widthOf(item), 0));
  const left = NODE.margin + NODE.lane * assignLanes(edges.filter((edge) => edge.isBack));
  const right = left + widths.reduce((most, width) => Math.max(most, width));
  const width = right + NODE.margin + NODE.lane * assignLanes(edges.filter((edge) => edge.isLong));
  layers.forEach((layer, depth) => {
    let x = (left + right - widths[depth]) / 2;
    for (const item of layer.sort((a, b) => a.index - b.index)) {
      Object.assign(item, { x: x + widthOf(item) / 2, y: NODE.margin + depth * NODE.pitchY });
      x += widthOf(item);
    }
  });
  return { all, nodes, edges, left, right, width, height: layers.length * NODE.pitchY + NODE.margin };
}

function edgePath({ from, to, isBack, isLong, gaps, bundle }, { left, right }) {
  const [start, end] = [from.y + NODE.height, to.y];
  const arrow = (x) => `V${end} M${x - 3},${end - 4} l3,4 l3,-4`;
  if (!isBack && !isLong) {
    const stops = [from, ...gaps, to];
    const curves = stops.slice(1).map(({ x, y }, i) =>
      `V${stops[i].y + NODE.height} C${stops[i].x},${y - 8} ${x},${y - 16} ${x},${y - 4}`);
    return `M${from.x},${start} ${curves.join(" ")} ${arrow(to.x)}`;
  }
  const side = isBack ? -1 : 1;
  const lane = (isBack ? left : right) + side * (2 + bundle.lane * NODE.lane);
  return `M${from.x + 14 * side},${start} v5 H${lane} V${end - 8} H${to.x + 14 * side} ${arrow(to.x + 14 * side)}`;
}

class Graph {
  constructor(cfg, goToBlock) {
    Object.assign(this, { cfg, goToBlock, node: byId(cfg) });
    this.node.onscroll = () => this.draw();
  }

  /** `current` is the index of the cursor's block, and `lit` a set of others. */
  show(stage, current, lit) {
    const hasMoved = stage !== this.stage || current !== this.current;
    if (stage !== this.stage) this.layout = layOutGraph(stage.blocks, this.cfg);
    Object.assign(this, { stage, current, lit });
    this.node.previousElementSibling.lastChild.textContent = stage.name === "start" ? "" : `after ${stage.name}`;
    this.draw();
    const { x, y } = this.layout.all[current] ?? {};
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.node;
    const isAside = Math.abs(x - scrollLeft - clientWidth / 2) > (clientWidth - NODE.width) / 2;
    if (hasMoved && (isAside || y < scrollTop || y + NODE.pitchY > scrollTop + clientHeight)) {
      this.node.scrollTo(x - clientWidth / 2, y - clientHeight / 2);
      this.draw();
    }
  }

  /** Only what is in view. */
  draw() {
    const { nodes, edges, width, height } = this.layout;
    const top = Math.min(this.node.scrollTop, height - this.node.clientHeight) / NODE.pitchY - 3;
    const bottom = top + this.node.clientHeight / NODE.pitchY + 6;
    const paths = edges.filter((edge) => edge.bottom >= top && edge.top <= bottom).map((edge) => {
      const isNear = edge.from.index === this.current || edge.to.index === this.current;
      const style = `edge${edge.isBack ? " back" : ""}${isNear ? " near" : ""}`;
      return shape("path", { d: edgePath(edge, this.layout), class: style });
    });
    const boxes = nodes.filter((node) => node.layer >= top && node.layer <= bottom).map((node) => this.makeBox(node));
    const attributes = { width, height, role: "img", "aria-label": `The ${this.cfg} CFG` };
    this.node.replaceChildren(shape("svg", attributes, ...paths, ...boxes));
  }

  makeBox({ block, index, x, y }) {
    const style = `node${index === this.current ? " current" : ""}${this.lit.has(index) ? " touched" : ""}`;
    const box = shape("g", { class: style, transform: `translate(${x},${y})` },
      shape("title", {}, [block.name, counted(block.size, "instruction"), ...block.kinds].join(", ")),
      shape("rect", { x: -NODE.width / 2, width: NODE.width, height: NODE.height, rx: 4 }),
      shape("text", { y: 14 }, block.name.length > 6 ? `${block.name.slice(0, 5)}…` : block.name));
    box.onclick = () => this.goToBlock(index);
    return box;
  }
}

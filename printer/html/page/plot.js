// Plots one bank's register demand along the program, against the steps at which the occupancy falls.

const PLOT = { left: 34, right: 104, top: 8, bottom: 6, labelHeight: 12 };

const peakOf = (demand, start = 0, end = demand.length) => {
  let peak = start;
  for (let i = start; i < end; ++i) if (demand[i] > demand[peak]) peak = i;
  return peak;
};

class Plot {
  /** `bank` is "vgprs" or "sgprs". */
  constructor(bank, goToInstruction) {
    Object.assign(this, { bank, node: byId(bank) });
    this.node.onclick = (event) => this.stage && goToInstruction(this.stage, this.instructionAt(event));
    this.node.onmousemove = (event) => {
      if (this.stage) this.node.title = `${this.stage[bank].demand[this.instructionAt(event)]} in use`;
    };
  }

  get width() { return Math.max(1, this.node.clientWidth - PLOT.left - PLOT.right); }

  /** Where a pixel holds several instructions, it stands for the one with the highest demand. */
  peakAt(pixel) {
    const { demand } = this.stage[this.bank];
    const scale = demand.length / this.width;
    return peakOf(demand, Math.floor(pixel * scale), Math.floor((pixel + 1) * scale));
  }

  instructionAt(event) {
    const pixel = Math.floor(event.clientX - this.node.getBoundingClientRect().left - PLOT.left);
    return this.peakAt(clamp(pixel, 0, this.width - 1));
  }

  /** `current` is the number of the cursor's instruction, if the stage has it. */
  show(stage, current) {
    this.stage = stage;
    if (!stage) return this.node.replaceChildren(element("p", "", "Demand is known only in SSA form, up to ra."));
    const { demand, steps } = stage[this.bank];
    const peak = demand[peakOf(demand)];
    const step = steps.find(([registers]) => registers >= peak);
    const verdict = step ? `${counted(step[1], "wave")} up to ${step[0]}` : "over the limit";
    const here = current === undefined ? "" : ` · ${demand[current]} at the cursor`;
    const caption = `after ${stage.name} · peak ${peak} · ${verdict}${here}`;
    this.node.previousElementSibling.lastChild.textContent = caption;

    const [width, height] = [this.width, this.node.clientHeight];
    // A step far above the peak would flatten the curve.
    const showsStep = step && step[0] <= 3 * peak;
    const ceiling = Math.max(showsStep ? step[0] : peak, 1) * 1.08;
    const y = (registers) => height - PLOT.bottom - registers / ceiling * (height - PLOT.top - PLOT.bottom);
    let outline = `M${PLOT.left},${y(0)}`;
    for (let pixel = 0; pixel < width; ++pixel) outline += `V${y(demand[this.peakAt(pixel)]).toFixed(1)}h1`;
    const svg = shape("svg", { width: "100%", height, role: "img", "aria-label": caption },
      shape("path", { d: `${outline}V${y(0)}Z`, class: "demand" }),
      shape("text", { x: PLOT.left - 5, y: y(0) + 3, class: "axis" }, "0"),
      ...this.makeSteps(steps, ceiling, y));
    if (step && !showsStep && peak)
      svg.append(shape("text", { x: PLOT.left - 5, y: y(peak) + 4, class: "axis" }, peak));
    if (current !== undefined) {
      const x = PLOT.left + (current + 0.5) / demand.length * width;
      svg.append(shape("path", { d: `M${x},${PLOT.top}V${y(0)}`, class: "here" }));
    }
    this.node.replaceChildren(svg);
  }

  /** From the top down, with a label wherever there is room. */
  makeSteps(steps, ceiling, y) {
    const shapes = [];
    let lastLabel = -Infinity;
    for (const [registers, waves] of steps.filter(([registers]) => registers <= ceiling).reverse()) {
      const isLimit = registers === steps.at(-1)[0];
      const d = `M${PLOT.left},${y(registers)}h${this.width}`;
      shapes.push(shape("path", { d, class: isLimit ? "step limit" : "step" }));
      if (y(registers) - lastLabel < PLOT.labelHeight) continue;
      lastLabel = y(registers);
      const label = counted(waves, "wave") + (isLimit ? ", limit" : "");
      shapes.push(shape("text", { x: PLOT.left - 5, y: lastLabel + 4, class: "axis" }, registers),
                  shape("text", { x: PLOT.left + this.width + 5, y: lastLabel + 4 }, label));
    }
    return shapes;
  }
}

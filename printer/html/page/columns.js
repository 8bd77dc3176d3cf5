// Turns the compiler's data into columns of lines: the input, the program after each pass, and the assembly.
//
// A line has its `text` and its `origin`, the input line that caused it, or 0. A block's first line has the `label`,
// an instruction has its `number` in the stage, and a line of assembly has the `ir` that it spells. A line of NIR has
// a `scope`, since each shader there numbers its values by itself.

const TOKEN = new RegExp([
  /(?<comment>(?:;|\/\/|\/\*).*)/,
  /(?<value>%\w+)/,
  /(?<class>\b(?:s|l?v)\d+b?:(?= )|\b(?:(?:div|con) +)?\d+(?:x\d+)?(?= +%\w+ =))/,
  /(?<register>:?\b(?:[sv]\[\d+(?:[-:]\d+)?\](?:\[\d+:\d+\])?|(?:[sv]\d+|(?:vcc|exec)(?:_lo|_hi)?|m0|scc)\b))/,
  /(?<word>@?\w+(?:\.(?!n[su]w)\w*)*)/,
  /[^]/,
].map((part) => part.source).join("|"), "g");

const IR_OPCODE = /(?:^|= )\s*([a-z]\w*_\w+|exp)\b/;
const NIR_OPCODE = /(?:%\w+ = (?:\(\w+\))?|^\s*(?=@|(?:if|loop|break|continue)\b))(@?[a-z]\w*)/;

const opcodeOf = (text, scope) => (scope ? NIR_OPCODE : IR_OPCODE).exec(text)?.[1] ?? "";

/** "v[4-7]", "v[4:7]", "v4" or "vcc_lo" as a bank and a range in it. */
function parseRegister(text) {
  const numbered = /^:?([sv])\[?(\d+)(?:[-:](\d+))?/.exec(text);
  if (numbered) return { bank: numbered[1], first: +numbered[2], last: +(numbered[3] ?? numbered[2]) };
  const [bank, half] = text.replace(":", "").split("_");
  return { bank, first: half === "hi" ? 1 : 0, last: half === "lo" ? 0 : 1 };
}

/** Tokens have a `kind` and a `text`; maybe also a `value`, a `register`, and `isResult`. */
function tokenize(text, scope) {
  const opcode = opcodeOf(text, scope);
  const tokens = [];
  let operationStart = 0;
  for (const match of text.matchAll(TOKEN)) {
    const token = { text: match[0], kind: "plain" };
    for (const kind in match.groups) if (match.groups[kind]) token.kind = kind;
    if (token.text === opcode || token.text.startsWith("v_dual_")) token.kind = "opcode";
    if (token.text === "%0" && !scope) token.kind = "class";
    if (token.kind === "value") token.value = token.text;
    if (token.kind === "register") token.register = parseRegister(token.text);
    if (token.kind === "opcode") operationStart = tokens.length;
    if (token.text === "=" && !(scope && tokens[operationStart]?.kind === "opcode")) {
      // What stands before the second "=" of a VOPD pair includes the operands of the first half.
      const start = operationStart ? tokens.findLastIndex((other) => other.text === ":") : 0;
      for (const result of tokens.slice(start)) result.isResult = true;
    }
    tokens.push(token);
  }
  return tokens;
}

/** Assembly names no values, so each register takes that of the first unclaimed mention in the IR. */
function adoptValues(tokens, ir) {
  const mentions = tokenize(ir).map((token, i, all) => ({ ...token, value: all[i - 1]?.value }))
    .filter((token) => token.register);
  for (const token of tokens.filter((token) => token.register)) {
    const { bank, first } = token.register;
    const index = mentions.findIndex(({ register }) => register.bank === bank && register.first === first);
    if (index < 0) continue;
    const [mention] = mentions.splice(index, 1);
    Object.assign(token, { value: mention.value, isResult: mention.isResult });
  }
}

function tokensOf(line) {
  if (!line.tokens) {
    line.tokens = tokenize(line.text, line.scope);
    if (line.ir) adoptValues(line.tokens, line.ir);
  }
  return line.tokens;
}

/** Lines are made when a column is first opened. */
class Column {
  #lines;
  get lines() { return this.#lines ??= this.makeLines(); }
}

class SourceColumn extends Column {
  name = "input";
  summary = "The text that was read";

  constructor(data, stage) {
    super();
    Object.assign(this, { data, stage, size: counted(data.source.length, "line") });
  }

  makeLines() {
    let shaders = 0;
    const label = this.stage.isNir ? /\bblock (b\d+):/ : /^\s*(BB\d+(?=\s*$)|\w+(?=:\s*$))/;
    return this.data.source.map((text, i) => {
      if (/^\s*shader:/.test(text)) ++shaders;
      return {
        text: text.replace(/^\t ?/, "  ").replaceAll("\t", "  "),
        origin: this.data.firstLine + i,
        label: label.exec(text)?.[1],
        scope: this.stage.isNir && Math.max(shaders, 1),
      };
    });
  }
}

class StageColumn extends Column {
  constructor(data, facts, previous) {
    super();
    Object.assign(this, facts, { data, stage: this, isNir: facts.blocks[0]?.scope });
    this.size = counted(facts.texts.length, this.isNir ? "line" : "instruction");
    const textOf = (stage, i) => data.texts[stage.texts[i]];
    this.isIdle = previous?.texts.length === facts.texts.length && previous.blocks.length === facts.blocks.length &&
      facts.texts.every((_, i) => textOf(facts, i) === textOf(previous, i));
  }

  makeLines() {
    const lines = [];
    let number = 0;
    this.blocks.forEach(({ name, size, kinds, scope, depth = 0 }, block) => {
      const text = "  ".repeat(depth) + (kinds.length ? `${name}  ; ${kinds.join(", ")}` : name);
      lines.push({ text, label: name, origin: 0, block, scope });
      for (const end = number + size; number < end; ++number)
        lines.push({ text: this.data.texts[this.texts[number]], origin: this.origins[number], block, number, scope });
    });
    return lines;
  }
}

class AssemblyColumn extends Column {
  name = "assembly";
  summary = "The machine code, in LLVM's syntax";

  constructor(data, stage) {
    super();
    Object.assign(this, { data, stage, size: counted(data.bytes, "byte") });
  }

  makeLines() {
    const instructions = this.stage.lines.filter((line) => !line.label);
    return this.data.assembly.map(([text, number]) => {
      if (number < 0) return { text, origin: 0, label: /^(.*):$/.exec(text)?.[1] };
      const { origin, block, text: ir } = instructions[number];
      return { text, origin, block, number, ir };
    }).filter((line) => !/^\.(text|globl|p2align|type|size)\b/.test(line.text));
  }
}

function makeColumns(data) {
  const stages = data.stages.map((facts, i) => new StageColumn(data, facts, data.stages[i - 1]));
  return [
    ...data.source.length ? [new SourceColumn(data, stages[0])] : [],
    ...stages,
    ...data.assembly ? [new AssemblyColumn(data, stages.at(-1))] : [],
  ];
}

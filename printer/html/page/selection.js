// What is lit: a value, a register, an input line or a piece of text. Each tells which lines it touches, and how a
// token of such a line is to look.

const ANY_SCOPE = -1;

class Highlight {
  /** The input lines whose instructions are marked as its kin. */
  origins = new Set();
  touches(line) { return this.origins.has(line.origin); }
  styleOf() { return ""; }
  defines(line) { return this.touches(line) && tokensOf(line).some((token) => token.isResult && this.styleOf(token)); }
}

class LineHighlight extends Highlight {
  constructor(origin) {
    super();
    this.origins.add(origin);
    this.title = `Input line ${origin}`;
  }
}

class ValueHighlight extends Highlight {
  /** A number means one value only within its `scope`. A name is kept by selection. */
  constructor(name, scope, families, columns) {
    super();
    const isNumber = /^%\d+$/.test(name);
    this.isInScope = (line) => !isNumber || scope === ANY_SCOPE || (line.scope || 0) === scope;
    const family = (!(isNumber && scope > 0) && families.find((names) => names.includes(name))) || [name];
    const others = family.filter((other) => other !== name);
    this.name = name;
    this.names = new Set(family);
    this.pattern = new RegExp(`(?:${family.join("|")})(?!\\w)`);
    this.title = name;
    if (others.length) this.title += `, also ${others.slice(0, 6).join(" ")}${others.length > 6 ? " …" : ""}`;
    // Lowering may drop a name. The line that first defined the value still leads to its machine code.
    for (const column of columns) {
      const definition = column.lines.find((line) => this.defines(line));
      if (!definition) continue;
      if (definition.origin) this.origins.add(definition.origin);
      break;
    }
  }

  /** The pattern is quick, but also matches in comments. */
  touches(line) {
    if (!this.isInScope(line)) return false;
    if (line.ir) return this.pattern.test(line.ir);
    return this.pattern.test(line.text) && tokensOf(line).some((token) => this.names.has(token.value));
  }

  styleOf(token) {
    if (!this.names.has(token.value)) return "";
    return `lit${token.isResult ? " definition" : ""}${token.value === this.name ? "" : " alias"}`;
  }
}

class RegisterHighlight extends Highlight {
  constructor(text) {
    super();
    this.register = parseRegister(text);
    this.title = `Register ${text.replace(/^:/, "")}`;
    const { bank } = this.register;
    const rest = bank.length === 1 ? /\[\d+(?:[-:]\d+)?|\d+\b(?!:)/ : /(?:_lo|_hi)?\b/;
    this.pattern = new RegExp(`\\b${bank}(?:${rest.source})`, "g");
  }

  overlaps({ bank, first, last }) {
    return bank === this.register.bank && first <= this.register.last && last >= this.register.first;
  }

  touches(line) { return line.text.match(this.pattern)?.some((text) => this.overlaps(parseRegister(text))) ?? false; }

  styleOf(token) {
    if (!token.register || !this.overlaps(token.register)) return "";
    return token.isResult ? "lit definition" : "lit";
  }
}

class TextHighlight extends Highlight {
  constructor(text) {
    super();
    this.text = text;
    this.title = `“${text}”`;
  }

  touches(line) { return line.text.includes(this.text); }

  styleOf(token) {
    return token.text.includes(this.text) || token.text.length > 1 && this.text.includes(token.text) ? "lit" : "";
  }
}

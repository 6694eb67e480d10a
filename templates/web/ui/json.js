// JSON without loss. JSON.parse would round 9007199254740993, shorten 1.10 and reorder keys that look like
// numbers. So here a number is a Digits and an object is a Map; the other values are JavaScript's own.

const numberPattern = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const spacePattern = /[ \t\r\n]*/y;
const words = [true, false, null];

/** Digits is a number as it was written. */
export class Digits {
  constructor(text) {
    this.text = text;
  }
}

/** Reports whether a text is a number as JSON spells it. */
export function isNumber(text) {
  numberPattern.lastIndex = 0;
  return numberPattern.exec(text)?.[0] === text;
}

/** Returns the value of a text, or throws a SyntaxError with the fault's place. If strict, a repeated key is one. */
export function parse(text, { strict = false } = {}) {
  const reader = new Reader(text, strict);
  const value = reader.value();
  if (reader.peek() !== undefined) {
    reader.fail("expected the end");
  }
  return value;
}

class Reader {
  #text;
  #strict;
  #at = 0;

  constructor(text, strict) {
    this.#text = text;
    this.#strict = strict;
  }

  fail(message) {
    const lines = this.#text.slice(0, this.#at).split("\n");
    throw new SyntaxError(`${message} at line ${lines.length}, column ${lines.at(-1).length + 1}`);
  }

  /** Returns the next character that is not space. */
  peek() {
    this.#match(spacePattern);
    return this.#text[this.#at];
  }

  value() {
    switch (this.peek()) {
      case "{":
        return this.#object();
      case "[":
        return this.#array();
      case '"':
        return this.#string();
      default:
        return this.#scalar();
    }
  }

  #match(pattern) {
    pattern.lastIndex = this.#at;
    const matched = pattern.exec(this.#text)?.[0] ?? "";
    this.#at += matched.length;
    return matched;
  }

  #take(character) {
    const isNext = this.peek() === character;
    if (isNext) {
      this.#at++;
    }
    return isNext;
  }

  /** Reads from an opening bracket to its closing one, and calls readOne for each part between commas. */
  #sequence(closing, readOne) {
    this.#at++;
    if (this.#take(closing)) {
      return;
    }
    do {
      readOne();
    } while (this.#take(","));
    if (!this.#take(closing)) {
      this.fail(`expected a comma or ${closing}`);
    }
  }

  #array() {
    const items = [];
    this.#sequence("]", () => items.push(this.value()));
    return items;
  }

  #object() {
    const members = new Map();
    this.#sequence("}", () => {
      if (this.peek() !== '"') {
        this.fail("expected a name in double quotes");
      }
      const key = this.#string();
      if (this.#strict && members.has(key)) {
        this.fail(`${JSON.stringify(key)} is given twice`);
      }
      if (!this.#take(":")) {
        this.fail("expected a colon");
      }
      members.set(key, this.value());
    });
    return members;
  }

  // A regular expression would overflow the stack on a string of megabytes.
  #string() {
    let end = this.#at + 1;
    while (end < this.#text.length && this.#text[end] !== '"') {
      end += this.#text[end] === "\\" ? 2 : 1;
    }
    try {
      const text = JSON.parse(this.#text.slice(this.#at, end + 1));
      this.#at = end + 1;
      return text;
    } catch {
      return this.fail("this text is not closed, or has a line break or a bad escape");
    }
  }

  #scalar() {
    const digits = this.#match(numberPattern);
    if (digits) {
      return new Digits(digits);
    }
    const word = words.find((candidate) => this.#text.startsWith(String(candidate), this.#at));
    if (word === undefined) {
      this.fail("expected a value");
    }
    this.#at += String(word).length;
    return word;
  }
}

/** Returns a value as JSON on one line. */
export function stringify(value) {
  return write(value, "", "");
}

/** Returns a value as JSON that is indented for reading. */
export function pretty(value) {
  return write(value, "\n", "  ");
}

function write(value, lineStart, indent) {
  const inner = lineStart + indent;
  const enclose = (opening, parts, closing) =>
    parts.length === 0 ? opening + closing : opening + inner + parts.join(`,${inner}`) + lineStart + closing;
  if (value instanceof Map) {
    const colon = indent ? ": " : ":";
    const members = [...value].map(([key, member]) => JSON.stringify(key) + colon + write(member, inner, indent));
    return enclose("{", members, "}");
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => write(item, inner, indent));
    return enclose("[", items, "]");
  }
  return value instanceof Digits ? value.text : JSON.stringify(value);
}

/** Returns a copy of a value in which change has replaced whatever is not an object or a list. */
export function mapScalars(value, change) {
  if (value instanceof Map) {
    return new Map([...value].map(([key, member]) => [key, mapScalars(member, change)]));
  }
  return Array.isArray(value) ? value.map((item) => mapScalars(item, change)) : change(value);
}

/** Returns the JSON pointer to a part of the value at path. */
export function pointer(path, step) {
  return `${path}/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

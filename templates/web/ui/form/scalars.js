// The editors of single values. Every editor, here and in containers.js, has:
//
//   element             what it shows
//   control             its one input, if it has one
//   isBlank()           whether nothing has been put in it
//   read(path, reading) its value, or undefined for a blank; it tells the reading of any fault
//   write(value)        shows a value that its shape holds, or a blank for undefined
import { button, byteSize, el } from "../dom.js";
import { Digits, isNumber, parse, pretty, stringify } from "../json.js";
import { Attachment, withAttachments, withStandIns } from "./attachment.js";

/** Tells the form of a change that the browser does not announce by itself. */
export function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

const verbatim = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" };

/** TypedEditor is what the editors with one text box share. */
class TypedEditor {
  #written = "";
  #shown = "";

  constructor(control) {
    this.control = control;
    this.element = control;
  }

  isBlank() {
    return this.text === "";
  }

  // A text box changes line ends, so a text that has not been edited is given back as it came.
  get text() {
    return this.control.value === this.#shown ? this.#written : this.control.value;
  }

  set text(text) {
    this.control.value = text;
    this.#written = text;
    this.#shown = this.control.value;
  }
}

export class TextEditor extends TypedEditor {
  constructor() {
    super(el("textarea", { rows: 1, enterkeyhint: "go", onkeydown: runOnEnter, ...verbatim }));
  }

  read() {
    return this.isBlank() ? undefined : this.text;
  }

  write(value) {
    this.text = value ?? "";
  }
}

/** Makes Enter run the form, as it does in a box of one line. Shift+Enter still starts a new line. */
function runOnEnter(event) {
  const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing);
  if (event.key === "Enter" && isPlain && !event.defaultPrevented) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
}

export class NumberEditor extends TypedEditor {
  #noun;

  // An input of the type number would round, and would change its value under a mouse wheel.
  constructor(shape) {
    super(el("input", { enterkeyhint: "go", ...verbatim }));
    this.#noun = shape.kind === "integer" ? "an integer, such as 12" : "a number, such as 12.5";
  }

  read(path, reading) {
    const text = this.text.trim();
    if (text === "") {
      return undefined;
    }
    if (isNumber(text)) {
      return new Digits(text);
    }
    reading.fault(path, `must be ${this.#noun}`);
    return text;
  }

  write(value) {
    this.text = value?.text ?? "";
  }
}

export class JSONEditor extends TypedEditor {
  constructor() {
    super(el("textarea", { rows: 2, placeholder: "JSON", ...verbatim }));
  }

  read(path, reading) {
    if (this.text.trim() === "") {
      return undefined;
    }
    try {
      return withAttachments(parse(this.text, { strict: true }));
    } catch (error) {
      reading.fault(path, `is not JSON: ${error.message}`);
      return undefined;
    }
  }

  write(value) {
    this.text = value === undefined ? "" : pretty(withStandIns(value));
  }
}

export class ChoiceEditor {
  #choices;

  constructor(shape, { required }) {
    this.#choices = shape.choices ?? [];
    const values = this.#choices.map((choice) => parse(choice));
    // Quotes are only needed where "1" could be taken for 1.
    const areWords = values.every((value) => typeof value === "string");
    const options = this.#choices.map((choice, i) => el("option", {}, (areWords && values[i].trim()) || choice));
    this.control = el("select", {}, el("option", { value: "" }, required ? "Choose…" : "(absent)"), options);
    this.element = this.control;
    if (required && this.#choices.length === 1) {
      this.control.selectedIndex = 1;
    }
  }

  isBlank() {
    return this.control.selectedIndex === 0;
  }

  read() {
    return this.isBlank() ? undefined : parse(this.#choices[this.control.selectedIndex - 1]);
  }

  write(value) {
    this.control.selectedIndex = value === undefined ? 0 : this.#choices.indexOf(stringify(value)) + 1;
  }
}

export class FileEditor {
  /** value is an Attachment, or base64 that came from the JSON view. */
  #value;
  #label = el("span");
  #chosen = el("div.chosen", { hidden: true });

  constructor(shape) {
    // A list of several types is as a file input wants it, and any other is for every file.
    const accept = shape.media !== "application/octet-stream" && shape.media !== "*/*" && shape.media;
    this.control = el("input", { type: "file", accept, oninput: () => this.#pick() });
    const clear = () => {
      this.write(undefined);
      this.control.focus();
      announce(this.element);
    };
    this.#chosen.append(this.#label, button("Clear", clear, { class: "link" }));
    this.element = el("div", {}, this.control, this.#chosen);
  }

  #pick() {
    const [file] = this.control.files;
    this.#show(file && new Attachment(file));
  }

  #show(value) {
    this.#value = value;
    this.#chosen.hidden = value === undefined;
    const isFile = value instanceof Attachment;
    this.#label.textContent = isFile ? `${value.name}, ${byteSize(value.size)}` : "Base64 from the JSON view";
  }

  isBlank() {
    return this.#value === undefined;
  }

  read(path, reading) {
    if (this.#value?.failure) {
      reading.fault(path, this.#value.failure);
    }
    return this.#value;
  }

  write(value) {
    if (value !== this.#value) {
      this.control.value = "";
      this.#show(value);
    }
  }
}

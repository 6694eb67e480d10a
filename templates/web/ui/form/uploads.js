// The files that a job or file tool takes beside its arguments.
import { button, byteSize, count, el, fill, uniqueID } from "../dom.js";
import { announce } from "./scalars.js";

export class Uploads {
  files = [];
  #rules;
  #control;
  #list = el("ul.uploads");
  #fault = el("p.fault", { id: uniqueID() });

  /** rules are the contract's: {min, max, accept, maxBytes}. */
  constructor(rules) {
    this.#rules = rules;
    const { min, max, accept = [], maxBytes } = rules;
    const id = uniqueID();
    this.#control = el("input", {
      id,
      type: "file",
      accept: accept.join(","),
      multiple: max > 1,
      "aria-describedby": this.#fault.id,
      oninput: () => this.#pick(),
    });
    const amount = min === max ? count(max, "file") : `${min} to ${count(max, "file")}`;
    const facts = [amount, accept.join(", "), maxBytes && `at most ${byteSize(maxBytes)} each`];
    const name = el("label.name", { for: id }, max > 1 ? "Files" : "File");
    const head = el("div.slot-label", {}, name, min > 0 && el("span.required", {}, "required"));
    const hint = el("p.rules", {}, facts.filter(Boolean).join(" · "));
    this.element = el("div.slot", {}, head, this.#control, this.#list, this.#fault, hint);
  }

  /** Returns what is wrong with the files, or "". The server judges their types, by their bytes. */
  fault() {
    const { min, max, maxBytes } = this.#rules;
    const large = this.files.find((file) => file.size > maxBytes);
    if (this.files.length < min) {
      return min === 1 ? "is required" : `needs at least ${count(min, "file")}`;
    }
    if (this.files.length > max) {
      return `takes at most ${count(max, "file")}`;
    }
    return large ? `${large.name} is larger than ${byteSize(maxBytes)}` : "";
  }

  /** Shows a fault and goes to it. "" clears it. */
  mark(message) {
    this.#fault.textContent = message;
    this.#control.setAttribute("aria-invalid", String(message !== ""));
    if (message) {
      this.#control.focus();
      this.#fault.scrollIntoView({ block: "center" });
    }
  }

  #pick() {
    const kept = this.#rules.max > 1 ? this.files : [];
    this.#hold([...kept, ...this.#control.files]);
  }

  #hold(files) {
    this.files = files;
    // The input then names what will be sent, and not only what was picked last.
    const held = new DataTransfer();
    for (const file of files) {
      held.items.add(file);
    }
    this.#control.files = held.files;
    this.mark("");
    const rows = files.map((file) => this.#rowOf(file));
    fill(this.#list, rows);
  }

  #rowOf(file) {
    const remove = () => {
      this.#hold(this.files.filter((other) => other !== file));
      this.#control.focus();
      announce(this.element);
    };
    const remover = button("Remove", remove, { class: "link", "aria-label": `Remove ${file.name}` });
    return el("li.chosen", {}, `${file.name}, ${byteSize(file.size)}`, remover);
  }
}

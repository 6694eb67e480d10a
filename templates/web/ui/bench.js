// Where a tool is tried: its arguments, the request that they make, and the result.
import { button, card, debounced, el, query } from "./dom.js";
import { Arguments } from "./form/arguments.js";
import { attachmentsLoaded } from "./form/attachment.js";
import { Uploads } from "./form/uploads.js";
import { parse, stringify } from "./json.js";
import { Preview } from "./request/preview.js";
import { Runner } from "./result/runner.js";
import { onTokenChange } from "./token.js";

/** repeatTime is the milliseconds within which the same write, asked for again, is taken for a slip of the finger. */
const repeatTime = 700;

export class Bench {
  #tool;
  #arguments;
  #uploads;
  #preview = new Preview();
  #runner;
  #runButton = el("button.primary", { type: "submit" }, "Run");
  #isBusy = false;
  #last = { input: "", at: 0 };

  constructor(tool) {
    this.#tool = tool;
    this.#arguments = new Arguments(tool);
    this.#uploads = tool.uploads && new Uploads(tool.uploads);
    this.#runner = new Runner(tool, {
      markFaults: (faults) => this.#arguments.mark(faults),
      occupy: (work) => this.#occupy(work),
      runWith: (value) => this.#occupy(() => this.#runWith(value)),
    });

    const body = el("div.card-body", {}, this.#examples(), this.#uploads?.element, this.#arguments.element);
    const bar = el("div.run-bar", {}, this.#runButton, el("p.muted", {}, consequenceOf(tool)));
    const form = el("form", { novalidate: true }, card("Arguments", this.#arguments.switcher, body, bar));
    this.element = el("div.bench", {}, form, el("div.outcome", {}, this.#preview.element, this.#runner.element));
    this.#listen(form);

    if (tool.examples) {
      this.#arguments.write(parse(tool.examples[0].input));
    }
    this.#showRequest();
    if (tool.job && query("job")) {
      this.#occupy(() => this.#runner.resume(query("job")));
    }
  }

  #examples() {
    const examples = this.#tool.examples ?? [];
    const loaders = examples.map(({ title, input }, i) =>
      button(title ?? `Example ${i + 1}`, () => this.#arguments.write(parse(input))),
    );
    return loaders.length > 0 && el("div.actions.examples", {}, el("span.muted", {}, "Start from"), loaders);
  }

  #listen(form) {
    // The request stands above the result, so one that is drawn after a quick run pushes the result away.
    let restoreView;
    const showSoon = debounced(200, () => this.#showRequest().then(() => restoreView()));
    form.addEventListener("input", () => {
      restoreView = this.#runner.watchView();
      this.#preview.outdate();
      showSoon();
    });
    onTokenChange(() => this.#showRequest());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#occupy(() => this.#run());
    });
    // A quick server has answered the first click of a double click before the second comes.
    this.#runButton.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    const guardEnter = (event) => {
      const isShortcut = event.ctrlKey || event.metaKey;
      const isTypingLines = event.target.matches("textarea:not([enterkeyhint])") || event.shiftKey;
      if (event.key === "Enter" && (isShortcut || (event.repeat && !isTypingLines))) {
        event.preventDefault();
        if (!event.repeat) {
          form.requestSubmit();
        }
      }
    };
    form.addEventListener("keydown", guardEnter, { capture: true });
  }

  /** Does work unless something is under way. The button is not disabled, which would take the focus from it. */
  async #occupy(work) {
    if (this.#isBusy) {
      return;
    }
    this.#isBusy = true;
    this.#runButton.setAttribute("aria-disabled", "true");
    try {
      await work();
    } finally {
      this.#isBusy = false;
      this.#runButton.removeAttribute("aria-disabled");
    }
  }

  /** Returns the call that the form describes, and its faults. */
  async #read() {
    await attachmentsLoaded();
    const { value, faults } = this.#arguments.read();
    const input = faults.length === 0 && stringify(value);
    return { call: { tool: this.#tool, value, input, files: this.#uploads?.files ?? [] }, faults };
  }

  async #showRequest() {
    const { call, faults } = await this.#read();
    await this.#preview.show(call, faults);
  }

  #runWith(value) {
    this.#arguments.write(value);
    return this.#run();
  }

  async #run() {
    const { call, faults } = await this.#read();
    const fileFault = this.#uploads?.fault() ?? "";
    this.#arguments.mark(faults);
    this.#uploads?.mark(fileFault);
    if (faults.length > 0 || fileFault) {
      this.#runner.refuse();
      return;
    }
    // This catches two taps and two presses of Enter, which no browser counts as a double click.
    const isRepeat = call.input === this.#last.input && performance.now() - this.#last.at < repeatTime;
    if (this.#tool.readOnly || !isRepeat) {
      const at = performance.now();
      const hasRun = await this.#runner.run(call);
      this.#last = { input: hasRun ? call.input : "", at };
    }
  }
}

function consequenceOf(tool) {
  if (tool.mocked) {
    return "This is a mock: nothing is sent.";
  }
  return tool.sideEffects ?? "This only reads.";
}

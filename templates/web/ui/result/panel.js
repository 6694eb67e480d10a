// The card in which a run is followed.
import { badge, card, el, fill } from "../dom.js";

export class ResultPanel {
  /** timesShown counts how often the card has been brought into view. */
  timesShown = 0;
  #status = el("p.status", { role: "status" });
  #actions = el("div.actions");
  #body = el("div.card-body.result", {}, el("p.muted", {}, "Run the tool to see its result."));

  constructor() {
    this.element = card("Result", [this.#status, this.#actions], this.#body);
    this.element.classList.add("result-card");
  }

  /** Says how the run stands, in one of the tones of a badge. actions are the buttons that make sense now. */
  status(tone, word, detail, ...actions) {
    fill(this.#status, badge(tone, word), detail && el("span.muted", {}, ` ${detail}`));
    const hadFocus = this.#actions.contains(document.activeElement);
    fill(this.#actions, actions);
    // A keyboard would otherwise lose its place with the button that it has just pressed.
    if (hadFocus) {
      this.element.tabIndex = -1;
      this.element.focus({ preventScroll: true });
    }
  }

  show(...parts) {
    fill(this.#body, parts);
  }

  /** Scrolls as little as it takes to show the card, or its start if it is taller than the window. */
  bringIntoView() {
    this.timesShown++;
    const fits = this.element.offsetHeight < innerHeight * 0.9;
    this.element.scrollIntoView({ block: fits ? "nearest" : "start" });
  }
}

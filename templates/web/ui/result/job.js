// A job, followed to its end. Its id goes into the page's address, so that a reload finds it again.
import { eventsOf, Problem, request } from "../api.js";
import { el, fill, note, onceButton, setQuery } from "../dom.js";
import { parse } from "../json.js";
import { problemView, resultView } from "./value.js";

/** pause is the milliseconds before a broken connection is tried again. */
const pause = 1500;

export class Job {
  #tool;
  #panel;
  #occupy;
  /** latest is the contract's job object, as a Map. */
  #latest;
  #lastEvent;
  #shownState = "";

  #bar = el("progress", { max: 100, "aria-label": "Progress" });
  #message = el("p");
  #trouble = el("div", { role: "alert" });

  constructor(tool, panel, occupy) {
    this.#tool = tool;
    this.#panel = panel;
    this.#occupy = occupy;
  }

  async follow(job) {
    setQuery({ job: job.get("id") });
    this.#show(job);
    this.#panel.bringIntoView();
    while (!this.#hasEnded) {
      try {
        await this.#listen();
      } catch (error) {
        const isLasting = error instanceof Problem && error.status < 500;
        const next = isLasting ? "Reload the page to look again." : "Trying again…";
        fill(this.#trouble, note("warn", `The job cannot be followed: ${error.message}. ${next}`));
        if (isLasting) {
          return;
        }
      }
      if (!this.#hasEnded) {
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    this.#panel.bringIntoView();
  }

  get #hasEnded() {
    return ["succeeded", "failed", "cancelled"].includes(this.#latest.get("state"));
  }

  /** Returns a link without the registry's prefix, since request adds the one under which this page was reached. */
  #link(name) {
    const link = this.#latest.get("links").get(name);
    return link?.slice(link.lastIndexOf("/api/v1/jobs/"));
  }

  async #listen() {
    const headers = this.#lastEvent ? { "Last-Event-ID": this.#lastEvent } : {};
    const response = await request(this.#link("events"), { headers });
    fill(this.#trouble);
    for await (const { id, data } of eventsOf(response)) {
      this.#lastEvent = id;
      this.#show(parse(data));
    }
  }

  #show(job) {
    this.#latest = job;
    const progress = job.get("progress");
    const percent = progress.get("percent")?.text;
    if (percent === undefined) {
      this.#bar.removeAttribute("value");
    } else {
      this.#bar.value = Number(percent);
    }
    const words = [percent && `${Math.round(Number(percent))}%`, progress.get("message")];
    this.#message.textContent = words.filter(Boolean).join(" · ");

    // To draw it all at each step would take the Cancel button from under the pointer.
    const state = job.get("state");
    if (state !== this.#shownState) {
      this.#shownState = state;
      const name = el("p.rules", {}, job.get("id"));
      this.#panel.show(this.#enter(state), this.#trouble, name);
    }
  }

  /** Shows a state in the panel's head, and returns its view. */
  #enter(state) {
    const job = this.#latest;
    if (state === "succeeded") {
      const took = Date.parse(job.get("finished_at")) - Date.parse(job.get("created_at"));
      this.#panel.status("good", "Succeeded", `in ${Math.max(0, took).toLocaleString("en")} ms`);
      return resultView(this.#tool, job.get("result"));
    }
    if (state === "failed") {
      const retry = job.get("retryable") && this.#link("retry") && onceButton("Retry", () => this.#retry());
      this.#panel.status("bad", "Failed", "", retry);
      return problemView(this.#tool, Problem.of(job.get("error")));
    }
    if (state === "cancelled") {
      this.#panel.status("plain", "Cancelled");
      const mayHaveWritten = !this.#tool.readOnly && job.get("started_at") !== null;
      return el(
        "p",
        {},
        `The job was cancelled.${mayHaveWritten ? " It had started, and may have made changes." : ""}`,
      );
    }
    const cancel = onceButton("Cancel", () => this.#cancel());
    this.#panel.status("info", state === "queued" ? "Queued" : "Running", "", cancel);
    return [this.#bar, this.#message];
  }

  async #cancel() {
    try {
      await request(this.#link("self"), { method: "DELETE" });
      if (!this.#hasEnded) {
        this.#panel.status("info", "Cancelling");
      }
    } catch (error) {
      fill(this.#trouble, note("warn", `The job was not cancelled: ${error.message}.`));
    }
  }

  #retry() {
    return this.#occupy(async () => {
      try {
        const response = await request(this.#link("retry"), { method: "POST" });
        await new Job(this.#tool, this.#panel, this.#occupy).follow(parse(await response.text()));
      } catch (error) {
        fill(this.#trouble, note("warn", `The job was not retried: ${error.message}.`));
      }
    });
  }
}

// One run of a tool, from its request to its result.
import { Problem, request } from "../api.js";
import { el, note, onceButton, setQuery } from "../dom.js";
import { parse } from "../json.js";
import { askForToken } from "../token.js";
import { Job } from "./job.js";
import { ResultPanel } from "./panel.js";
import { asksForStream, EventLog } from "./stream.js";
import { notesOf, problemView, resultView } from "./value.js";

export class Runner {
  #tool;
  #bench;
  #panel = new ResultPanel();
  /** unanswered is the last write that got no answer: its call, and the idempotency key that it went with. */
  #unanswered;
  /** log holds the events of this run, if it has had any. */
  #log;

  /** bench has markFaults(faults), runWith(arguments), and occupy(work), which keeps other runs from starting. */
  constructor(tool, bench) {
    this.#tool = tool;
    this.#bench = bench;
    this.element = this.#panel.element;
  }

  /** Returns a function that brings the result back into view, if a run has brought it there meanwhile. */
  watchView() {
    const before = this.#panel.timesShown;
    return () => this.#panel.timesShown > before && this.#panel.bringIntoView();
  }

  /** Says that the form's own faults have kept a run from being sent. */
  refuse() {
    this.#panel.status("bad", "Not sent");
    this.#panel.show(el("p.muted", {}, "Mend what is marked, and run it again."));
  }

  /** Runs a call, which is {value, input, files}, and reports whether it is known to have run. */
  async run(call) {
    const stopper = new AbortController();
    const isStream = asksForStream(this.#tool, call.value);
    // To stop waiting for a write would leave it unknown whether it was made.
    const stop = (this.#tool.readOnly || isStream) && onceButton("Stop", () => stopper.abort());
    this.#log = undefined;
    setQuery({ job: "" });
    this.#panel.status("info", "Running", "", stop);
    this.#panel.show(el("progress", { "aria-label": "Running" }));
    try {
      const options = { method: "POST", signal: stopper.signal, ...this.#requestFor(call, isStream) };
      const sent = request(`/api/v1/tools/${this.#tool.id}/run`, options);
      // A refusal comes at once and takes the user elsewhere, so only a slow run is worth scrolling to before its end.
      const slow = setTimeout(() => this.#panel.bringIntoView(), 400);
      await this.#receive(await sent.finally(() => clearTimeout(slow)), stop);
      return true;
    } catch (error) {
      this.#fail(error, stopper.signal.aborted);
      return false;
    }
  }

  /** Follows a job that was started before the page was loaded. */
  async resume(id) {
    try {
      const response = await request(`/api/v1/jobs/${encodeURIComponent(id)}`);
      await this.#follow(parse(await response.text()));
    } catch (error) {
      this.#panel.status("bad", "No job");
      this.#panel.show(note("bad", `The job could not be read: ${error.message}.`));
    }
  }

  #requestFor(call, isStream) {
    const headers = {};
    if (isStream) {
      headers.Accept = "text/event-stream";
    } else if (!this.#tool.readOnly) {
      headers["Idempotency-Key"] = this.#keyFor(call);
    }
    if (call.files.length === 0) {
      return { headers: { ...headers, "Content-Type": "application/json" }, body: `{"input":${call.input}}` };
    }
    const body = new FormData();
    body.append("input", call.input);
    for (const file of call.files) {
      body.append("file", file);
    }
    return { headers, body };
  }

  /** A write whose answer was lost is repeated under the same key, so that the server does not make it twice. */
  #keyFor(call) {
    const earlier = this.#unanswered?.call;
    if (earlier?.input !== call.input || (call.files.length > 0 && earlier.files !== call.files)) {
      const bytes = crypto.getRandomValues(new Uint8Array(16));
      this.#unanswered = { call, key: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("") };
    }
    return this.#unanswered.key;
  }

  async #receive(response, stop) {
    const { run, headers } = await this.#answerOf(response, stop);
    this.#unanswered = undefined;
    if (run.has("job")) {
      await this.#follow(run.get("job"));
      return;
    }
    const took = `in ${run.get("took_ms").text} ms`;
    if (run.get("state") === "failed") {
      this.#panel.status("bad", "Failed", took);
      this.#show(problemView(this.#tool, Problem.of(run.get("error"))));
    } else {
      const next = headers.get("Toolc-Next-Page");
      const pager = next && onceButton("Next page", () => this.#bench.runWith(parse(next)));
      this.#panel.status("good", this.#tool.mocked ? "Mock answer" : "Succeeded", took, pager);
      // The result of a stream only repeats its events.
      this.#show(notesOf(headers), !this.#log && resultView(this.#tool, run.get("result")));
    }
    if (!this.#log) {
      this.#panel.bringIntoView();
    }
  }

  async #answerOf(response, stop) {
    if (!response.headers.get("Content-Type").startsWith("text/event-stream")) {
      return { run: parse(await response.text()), headers: response.headers };
    }
    this.#log = new EventLog(this.#tool);
    this.#panel.status("info", "Streaming", "", stop);
    this.#show();
    this.#panel.bringIntoView();
    const answer = await this.#log.read(response);
    // Once events have been sent, a refusal can no longer have a status of its own.
    if (!answer.run.has("state")) {
      throw Problem.of(answer.run);
    }
    return answer;
  }

  #follow(job) {
    return new Job(this.#tool, this.#panel, this.#bench.occupy).follow(job);
  }

  #show(...parts) {
    this.#panel.show(parts, this.#log?.element);
  }

  #fail(error, wasStopped) {
    if (error instanceof Problem) {
      this.#showRefusal(error);
      return;
    }
    const advice = this.#unanswered
      ? "The change may have been made. If you run it again unchanged, a server that has made it only repeats its answer."
      : "The change may have been made. Check before you run it again.";
    const doubt = !this.#tool.readOnly && el("p", {}, el("strong", {}, advice));
    if (wasStopped) {
      this.#panel.status("plain", "Stopped");
      this.#show(doubt);
      return;
    }
    this.#panel.status("bad", "No answer");
    this.#show(note("bad", el("p", {}, `The server did not answer: ${error.message}.`), doubt));
    this.#panel.bringIntoView();
  }

  #showRefusal(problem) {
    this.#unanswered = undefined;
    this.#panel.status("bad", problem.effect === "none" ? "Refused" : "Failed");
    this.#show(problemView(this.#tool, problem));
    if (problem.isAboutToken) {
      askForToken(problem);
    } else if (problem.faults.length > 0) {
      this.#bench.markFaults(problem.faults);
    } else {
      this.#panel.bringIntoView();
    }
  }
}

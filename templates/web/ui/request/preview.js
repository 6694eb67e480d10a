// The request that Run would send. The server builds it as it would the real one, and sends nothing.
import { address, Problem, request } from "../api.js";
import { byteSize, card, codeBox, copyButton, el, fill, sentence } from "../dom.js";
import { parse, pretty, stringify } from "../json.js";
import { methodOf } from "../marks.js";
import { Tabs } from "../tabs.js";
import { curlToAPI, curlToRegistry, goCall, toolcCall } from "./snippets.js";

const mostFaultsShown = 6;

export class Preview {
  #tabs;
  #panels = { sent: el("div"), curl: el("div"), toolc: el("div"), go: el("div") };
  #body;
  #asking;

  constructor() {
    const labels = { sent: "HTTP", curl: "curl", toolc: "toolc", go: "Go" };
    const tabs = Object.entries(labels).map(([key, label]) => ({ key, label, panel: this.#panels[key] }));
    this.#tabs = new Tabs("Form of the request", tabs);
    this.#body = el("div.card-body.preview", {}, this.#tabs.panels);
    this.element = card("Request", this.#tabs.list, this.#body);
  }

  /** Dims the request, which no longer matches the form. */
  outdate() {
    this.#asking?.abort();
    this.#body.setAttribute("aria-busy", "true");
  }

  /** Shows the request for a call, which is {tool, input, files}, or else the faults that keep it from having one. */
  async show(call, faults) {
    this.outdate();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    if (faults.length > 0) {
      this.#draw(() => lacking(faults));
      return;
    }
    try {
      const options = { method: "POST", body: `{"input":${call.input}}`, signal };
      const response = await request(`/ui/data/tools/${call.tool.id}/preview`, options);
      const views = viewsOf(call, parse(await response.text()));
      this.#draw((key) => views[key]);
    } catch (error) {
      if (!signal.aborted) {
        this.#draw(() => refusal(error));
      }
    }
  }

  #draw(viewFor) {
    this.#body.setAttribute("aria-busy", "false");
    for (const [key, panel] of Object.entries(this.#panels)) {
      fill(panel, viewFor(key));
    }
  }
}

function lacking(faults) {
  const lines = faults.slice(0, mostFaultsShown).map(({ path, message }) => {
    // What follows a semicolon is advice for someone who is at the field.
    const [fault] = message.split(";");
    return el("li", {}, path && [el("code", {}, path.slice(1)), " "], fault);
  });
  const others = faults.length - lines.length;
  return [
    el("p.muted", {}, "The request appears here once the arguments are complete."),
    el("ul.lacking", {}, lines, others > 0 && el("li", {}, `and ${others} more`)),
  ];
}

function refusal(error) {
  if (error instanceof Problem && error.isAboutToken) {
    return el("p.muted", {}, "Enter a valid token at the top of the page to see the request.");
  }
  if (error instanceof Problem && error.faults.length > 0) {
    return lacking(error.faults);
  }
  return el("p.muted", {}, `There is no request to show: ${error.message}.`);
}

function viewsOf(call, described) {
  const noFiles = call.files.length > 0 ? " It leaves out the files." : "";
  const views = {
    toolc: snippet(toolcCall(call), `\`SOURCE\` is what you gave \`toolc serve\`; add the same flags.${noFiles}`),
    go: snippet(goCall(call), `\`tools\` is a \`*toolc.Set\`, such as a generated client's \`Tools()\`.${noFiles}`),
  };
  if (!described.has("url")) {
    const url = address(`/api/v1/tools/${call.tool.id}/run`);
    const curl = snippet(curlToRegistry(call, url), "This runs the tool on this server.");
    return { ...views, sent: handlerView(call, url, described.get("arguments")), curl };
  }
  const sent = requestOf(described);
  const curl = snippet(curlToAPI(sent), "This goes straight to the API. Put your own secret in place of any `***`.");
  return { ...views, sent: requestView(sent), curl };
}

/** Reads what --dry-run prints. Its body is a JSON value for a JSON request, and otherwise the text itself. */
function requestOf(described) {
  const headers = [...described.get("headers")];
  const media = described.get("headers").get("Content-Type") ?? "";
  const body = described.get("body");
  const isJSON = body !== undefined && (typeof body !== "string" || /[/+]json\s*(;|$)/i.test(media));
  return {
    method: described.get("method"),
    url: described.get("url"),
    headers,
    media,
    json: isJSON ? body : undefined,
    text: isJSON ? stringify(body) : body,
    base64: described.get("body_base64"),
  };
}

function requestLine(method, url) {
  return el("p.request-line", {}, methodOf(method), " ", el("span.url", {}, url));
}

function requestView(sent) {
  const headers = sent.headers.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]);
  return [requestLine(sent.method, sent.url), el("dl.headers", {}, headers), bodyView(sent)];
}

function bodyView({ media, json, text, base64 }) {
  if (base64 !== undefined) {
    return el("p.muted", {}, `The body is ${byteSize(atob(base64).length)} of binary data.`);
  }
  if (json !== undefined) {
    return codeBox(pretty(json));
  }
  if (text && media.startsWith("application/x-www-form-urlencoded")) {
    const pairs = [...new URLSearchParams(text)].map(([name, value]) => `${name} = ${value}`);
    return [codeBox(text), el("details", {}, el("summary", {}, "Decoded"), codeBox(pairs.join("\n")))];
  }
  return text !== undefined && codeBox(text);
}

function handlerView({ files }, url, admitted) {
  const names = files.map((file) => file.name).join(", ");
  const lead = el("p.muted", {}, `The tool runs on this server, with ${names && `${names} and `}these arguments.`);
  return [requestLine("POST", url), lead, codeBox(pretty(admitted))];
}

function snippet(text, advice) {
  const foot = [el("p.muted", {}, sentence(advice)), copyButton("Copy", () => text)];
  return [codeBox(text), el("div.snippet-foot", {}, foot)];
}

// Results that can be read, and that cannot do harm.
import assert from "node:assert/strict";
import { once } from "node:events";
import { beforeEach } from "node:test";
import { desktop, eventually, isInView, it, phone, shows } from "./harness.mjs";
import { gif } from "./samples.mjs";
import { API, serve } from "./servers.mjs";

const api = new API();
await api.start();
const shop = await serve("generated/shop", "--base-url", api.url);
const lab = await serve("serve/testdata/browser/lab.openapi.yaml", "--base-url", api.url);
beforeEach(() => api.reset());

/** Returns a promise, and the function that fulfils it. */
function gate() {
  let release;
  const promise = new Promise((resolve) => {
    release = resolve;
  });
  return { promise, release };
}

for (const [name, device] of Object.entries({ desktop, phone })) {
  it(
    `brings the result into view from anywhere in a long form, on a ${name}`,
    async (user) => {
      api.answer('{"id":7,"state":"open"}');
      await user.open(shop, "create-order");
      // The request is drawn only after the result, which it must not push out of view.
      const { promise: hasRun, release } = gate();
      await user.page.route("**/preview", (route) => hasRun.then(() => route.continue()));
      await user.tab("JSON");
      const lines = new Array(12).fill({ sku: "A-1", quantity: 1 });
      await user.json.fill(JSON.stringify({ customer: { name: "Ada" }, lines }));
      await user.tab("Form");
      await user.run(/Succeeded/, () => user.field("/lines/6/sku").press("Enter"));
      release();
      await shows(user.page.locator(".preview"), /Ada/);
      await isInView(user.status);
      await isInView(user.result.getByText('"open"', { exact: true }));
    },
    device,
  );
}

it("folds a large result, and saves it whole", async (user) => {
  const children = Array.from({ length: 20_000 }, (_, id) => ({ id, name: `node ${id}`, tags: ["a", "b"] }));
  api.answer(JSON.stringify({ name: "root", children }));
  await user.open(lab, "tree");
  await user.run();
  assert.ok((await user.result.locator("*").count()) < 100);
  await user.result.getByText("20,000 items").click();
  await shows(user.result, /node 99"/);
  await user.button("Show more (19,900 left)").click();
  await shows(user.result, /node 199"/);
  await user.inspect("large-result");
  assert.deepEqual(JSON.parse((await user.save()).bytes), { name: "root", children });
});

it("saves a long text whole", async (user) => {
  const text = `${"a line of é text\r\n".repeat(50_000)}the end`;
  api.answer(text, { "Content-Type": "text/plain; charset=utf-8" });
  await user.open(lab, "text");
  await user.run();
  await shows(user.result, /more characters/);
  const { name, bytes } = await user.save();
  assert.equal(name, "text.txt");
  assert.ok(bytes.toString() === text);
});

it("shows an image, and saves it", async (user) => {
  api.answer(gif, { "Content-Type": "image/gif" });
  await user.open(lab, "download");
  await user.run();
  await eventually(async () => assert.equal(await user.result.getByRole("img").evaluate((img) => img.naturalWidth), 1));
  assert.deepEqual(await user.save(), { name: "download.gif", bytes: gif });
});

const script = "<script>top.hacked = 1; sessionStorage.clear()</script>";
const documents = {
  "text/html": `<!doctype html><h6>Hello</h6>${script}`,
  "image/svg+xml": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.hacked = 1">${script}</svg>`,
};
for (const [type, content] of Object.entries(documents)) {
  it(`never runs a file of the type ${type}`, async (user) => {
    api.answer(content, { "Content-Type": type });
    await user.open(lab, "download");
    await user.page.evaluate(() => {
      const create = URL.createObjectURL;
      window.blobTypes = [];
      URL.createObjectURL = (blob) => window.blobTypes.push(blob.type) && create(blob);
    });
    await user.run();
    await eventually(async () =>
      assert.equal(await user.result.getByRole("img").count(), Number(type !== "text/html")),
    );
    assert.equal((await user.save()).bytes.toString(), content);
    assert.deepEqual(await user.page.evaluate(() => window.blobTypes), ["application/octet-stream"]);
    assert.equal(await user.result.locator("h6, svg, script, iframe, object, embed, img:not([src^=data])").count(), 0);
    assert.deepEqual(await user.page.evaluate(() => [window.hacked, sessionStorage.length]), [undefined, 1]);
  });
}

it("fetches the next page, and shows its arguments in the form", async (user) => {
  api.answer('[{"id":1}]', { Link: `<${api.url}/orders?page=2>; rel="next"` });
  await user.open(shop, "list-orders");
  await user.run();
  api.answer('[{"id":222}]', { Link: `<${api.url}/orders?page=1>; rel="prev"` });
  await user.run(/Succeeded/, () => user.button("Next page").dblclick());
  await shows(user.result, /222/);
  assert.deepEqual(
    api.requests.map(({ url }) => url),
    ["/orders", "/orders?page=2"],
  );
  assert.equal(await user.field("/page").inputValue(), "2");
  assert.equal(await user.button("Next page").count(), 0);
});

it("shows an answer's notes", async (user) => {
  api.answer('{"id":1}', { Location: "/issues/1", "Retry-After": "30" }, 202);
  await user.open(lab, "issues-create");
  await user.field("/title").fill("t");
  await user.run();
  await shows(user.result, /Wait 30 s.*Location\s+\/issues\/1/s);
});

it("says of a failed write whether anything was changed", async (user) => {
  await user.open(lab, "issues-create");
  for (const [status, effect] of [
    [409, /Nothing was changed/],
    [500, /may have been made/],
  ]) {
    api.answer('{"message":"no luck"}', {}, status);
    await user.field("/title").fill(`for ${status}`);
    await user.run(/Failed/);
    await shows(user.result, /no luck/);
    await shows(user.result, effect);
  }
  await user.inspect("failure");
});

/** Runs the tool that streams, and returns the API's open answer once its first event is on the page. */
async function startStream(user) {
  const opened = new Promise((resolve) => {
    api.handle = (response) => {
      response.writeHead(200, { "Content-Type": "text/event-stream" });
      response.write('event: tick\ndata: {"step":9007199254740993}\n\n');
      resolve(response);
    };
  });
  await user.open(lab, "events");
  await user.run(/Streaming/);
  await shows(user.result, /tick.*9007199254740993/s);
  return opened;
}

it("shows a stream's events as they come, and saves them", async (user) => {
  const stream = await startStream(user);
  await user.inspect("stream");
  stream.end('data: {"step":2}\n\n');
  await shows(user.status, /Succeeded/);
  await shows(user.result, /2 events/);
  const lines = (await user.save()).bytes.toString().trim().split("\n");
  assert.deepEqual(JSON.parse(lines[1]).data, { step: 2 });
});

it("stops a stream, and keeps its events", async (user) => {
  const closed = once(await startStream(user), "close");
  await user.button("Stop").click();
  await closed;
  await shows(user.result, /Stopped.*9007199254740993/s);
});

it("shows the whole shape of the output", async (user) => {
  await user.open(lab, "tree");
  await user.tab("What it returns");
  const output = user.page.getByRole("region", { name: "Output" });
  for (let depth = 0; depth < 3; depth++) {
    await output.locator("details:not([open]) > summary").click();
  }
  await eventually(async () => assert.equal(await output.getByText("What the node is called.").count(), 4));
  await user.inspect("output");
});

it("shows each provider's view, and keeps the tab over a reload", async (user) => {
  await user.open(shop, "get-order");
  await user.tab("What a model sees");
  await user.page.reload();
  const definition = user.page.getByRole("region", { name: "Definition" });
  const signs = { anthropic: /"input_schema"/, "openai-strict": /"strict": true/, gemini: /get_order/, mcp: /Hint"/ };
  for (const [format, sign] of Object.entries(signs)) {
    await definition.getByRole("combobox").selectOption(format);
    await shows(definition, sign);
    await shows(definition, /About \d+ tokens/);
  }
  await user.inspect("providers");
});

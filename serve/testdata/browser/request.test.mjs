// The request before it is sent, and the token that guards it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach } from "node:test";
import { promisify } from "node:util";
import { eventually, isFocused, isInView, it, phone, shows } from "./harness.mjs";
import { API, serve, token } from "./servers.mjs";

const spec = "serve/testdata/browser/lab.openapi.yaml";
const api = new API();
await api.start();
const flags = ["--base-url", api.url, "--auth", "key=API_KEY"];
const lab = await serve(spec, ...flags);
const shop = await serve("generated/shop", "--base-url", api.url);
const agentTools = await serve("agent-tools");
beforeEach(() => api.reset());

const awkward = 'it\'s "$HOME" `date` \\ é\n@second line';

async function shell(command) {
  const env = { ...process.env, PATH: `${dirname(process.env.TOOLC)}:${process.env.PATH}`, SOURCE: spec, API_KEY: "k" };
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { env });
  return stdout;
}

async function fillIssue(user) {
  await user.open(lab, "issues-create");
  await user.field("/title").fill(awkward);
}

it("shows what --dry-run does, without a secret, and sends nothing", async (user) => {
  await fillIssue(user);
  const command = await user.copy("toolc", /second line/);
  const dryRun = JSON.parse(await shell(`${command} ${flags.join(" ")} --dry-run`));
  assert.equal(dryRun.body.title, awkward);

  await user.tab("HTTP");
  assert.equal(await user.request.locator(".request-line").innerText(), `${dryRun.method} ${dryRun.url}`);
  assert.deepEqual(await user.request.locator("dt, dd").allInnerTexts(), Object.entries(dryRun.headers).flat());
  assert.equal(dryRun.headers["X-Key"], "***");
  assert.deepEqual(JSON.parse(await user.request.locator("pre:visible").innerText()), dryRun.body);
  assert.doesNotMatch(await user.page.content(), /the-upstream-secret/);
  assert.deepEqual(api.requests, []);
});

const forms = {
  JSON: fillIssue,
  "a query with brackets": async (user) => {
    await user.open(shop, "search-products");
    await user.unfold();
    await user.press("/price", "Fill in");
    await user.field("/price/min").fill("5");
    await user.field("/q").fill(awkward);
  },
  "a file": async (user) => {
    await user.open(shop, "upload-product-photo");
    await user.field("/photo").setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.of(0, 255, 13) });
    await user.field("/sku").fill("KTL-1");
  },
};
for (const [name, fill] of Object.entries(forms)) {
  it(`copies a curl command that sends what Run does, for ${name}`, async (user) => {
    await fill(user);
    await shell(await user.copy("curl", /--globoff/));
    await user.run();
    const [byCurl, byRun] = api.requests.map((sent) => [
      sent.method,
      sent.url,
      sent.headers["content-type"],
      sent.bytes,
    ]);
    assert.deepEqual(byCurl, byRun);
  });
}

it("copies a curl command for a tool that is written in Go", async (user) => {
  await user.open(agentTools, "concat");
  assert.match(await shell(await user.copy("curl", /concat\/run/)), /sunflower/);
});

it("copies Go that compiles and passes the arguments on", async (user) => {
  await fillIssue(user);
  const program = `package main
    import ("context"; "fmt")
    type echo struct{ Value []byte }
    func (echo) Call(_ context.Context, _ string, arguments []byte) (echo, error) { return echo{arguments}, nil }
    func try(ctx context.Context, tools echo) error {\n${await user.copy("Go", /second line/)}\nreturn nil }
    func main() { _ = try(context.Background(), echo{}) }`;
  const folder = await mkdtemp(join(tmpdir(), "toolc-snippet-"));
  await writeFile(join(folder, "main.go"), program);
  const printed = await shell(`cd '${folder}' && go run main.go`).finally(() => rm(folder, { recursive: true }));
  assert.deepEqual(JSON.parse(printed), { title: awkward });
});

it("says what a request still lacks", async (user) => {
  await user.open(shop, "get-product-photo");
  await shows(user.request, /sku is required/);
  await user.field("/sku").fill("nonsense");
  await shows(user.request, /sku must match/);
});

it("shows the request only to someone with the token", async (user) => {
  await user.open(lab, "tree", "");
  await shows(user.request, /Enter a valid token/);
  await user.token.fill(token);
  await shows(user.request, /GET http:.*\/tree/);
  await user.token.clear();
  await shows(user.request, /Enter a valid token/);
});

it(
  "marks the field for a missing token, and says where to find one",
  async (user) => {
    await user.open(lab, "tree", "");
    await user.run(/Refused/);
    await shows(user.page.locator("#token-fault"), /needs a token.*TOOLC_TOKEN/);
    assert.equal(await user.token.getAttribute("aria-invalid"), "true");
    await isFocused(user.token);
    await isInView(user.token);
    await user.inspect("token-missing");
  },
  phone,
);

it("marks a wrong token as soon as it is typed", async (user) => {
  await user.open(lab, "tree", "wrong");
  await shows(user.page.locator("#token-fault"), /not valid.*TOOLC_TOKEN/);
  assert.equal(await user.token.getAttribute("aria-invalid"), "true");
  await user.token.fill("tökén…");
  await shows(user.page.locator("#token-fault"), /a character that no token has/);
});

it("forgives what is pasted along with a token", async (user) => {
  await user.open(lab, "tree", "");
  for (const pasted of [` ${token}\u00a0`, `Bearer ${token}`, `"Authorization: bearer  ${token} "`]) {
    await user.token.fill(pasted);
    await user.run();
    await shows(user.page.locator("#token-state"), /Accepted/);
  }
});

it("keeps a token from page to page, and forgets one that is cleared", async (user) => {
  await user.open(lab, "tree");
  await user.open(lab, "text", "");
  await user.run();
  await user.token.clear();
  assert.equal(await user.page.evaluate(() => sessionStorage.length + localStorage.length), 0);
  await user.page.goBack();
  await eventually(async () => assert.equal(await user.token.inputValue(), ""));
  await user.run(/Refused/);
});

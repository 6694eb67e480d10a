// The page never sends what the user did not mean.
import assert from "node:assert/strict";
import { truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { beforeEach } from "node:test";
import { isFocused, it, phone, shows } from "./harness.mjs";
import { scratchFolder, sourceFile } from "./samples.mjs";
import { API, serve } from "./servers.mjs";

const api = new API();
await api.start();
const shop = await serve("generated/shop", "--base-url", api.url);
const lab = await serve("serve/testdata/browser/lab.openapi.yaml", "--base-url", api.url);
const mock = await serve("generated/shop", "--base-url", api.url, "--mock");
const input = { properties: { title: { type: "string" } }, additionalProperties: true };
const tools = [{ name: "label", description: "Takes any arguments.", input }];
const openEnded = await serve(sourceFile({ catalog: 1, name: "open", tools }), "--mock");
beforeEach(() => api.reset());

async function fillOrder(user) {
  await user.open(shop, "create-order");
  await user.field("/customer/name").fill("Ada");
  await user.press("/lines", "Add item");
  await user.field("/lines/0/sku").fill("KTL-1");
  await user.field("/lines/0/quantity").fill("1");
}

/** Checks that one order was made. A second would reach the API before another order that is made after it. */
async function expectOneOrder(user) {
  await user.field("/lines/0/quantity").fill("2");
  await user.run();
  const quantities = api.requests.map(({ body }) => JSON.parse(body).lines[0].quantity);
  assert.deepEqual(quantities, [1, 2]);
}

it("makes one order for a double click", async (user) => {
  await fillOrder(user);
  await user.run(/Succeeded/, () => user.button("Run").dblclick());
  await expectOneOrder(user);
});

it("makes one order even if the answer comes between the two clicks", async (user) => {
  await fillOrder(user);
  await user.run();
  await user.page.mouse.down({ clickCount: 2 });
  await user.page.mouse.up({ clickCount: 2 });
  await expectOneOrder(user);
});

it("makes one order for two presses of Enter, and another when it is asked for later", async (user) => {
  await fillOrder(user);
  await user.page.evaluate(() => {
    window.now = 10_000;
    performance.now = () => window.now;
  });
  const enter = () => user.field("/lines/0/quantity").press("Enter");
  await user.run(/Succeeded/, enter);
  await enter();
  await user.page.evaluate(() => {
    window.now += 1000;
  });
  await user.run(/Succeeded/, enter);
  assert.equal(api.requests.length, 2);
});

it("does not repeat a write whose answer was lost", async (user) => {
  await fillOrder(user);
  const loseAnswer = async (route) => {
    await route.fetch();
    await route.abort();
  };
  await user.page.route("**/run", loseAnswer, { times: 1 });
  await user.run(/No answer/);
  await shows(user.result, /may have been made/);
  await user.run();
  await shows(user.result, /Nothing ran twice/);
  assert.equal(api.requests.length, 1);
});

it("tells absent, empty, null and the text null apart", async (user) => {
  await user.open(shop, "update-order");
  await user.field("/id").fill("7");
  await user.unfold();
  await user.field("/state").selectOption("paid");
  await user.field("/note").fill("null");
  await user.run();
  for (const mode of ["null", "empty", "absent"]) {
    await user.menu("/note").selectOption(mode);
    await user.run();
  }
  const notes = api.requests.map(({ body }) => JSON.parse(body).note);
  assert.deepEqual(notes, ["null", null, "", undefined]);
});

it("refuses a required text that is blank, and sends an empty one only when that is chosen", async (user) => {
  await fillOrder(user);
  await user.field("/customer/name").clear();
  await user.run(/Not sent/);
  await shows(user.fault("/customer/name"), /^is required/);
  await isFocused(user.field("/customer/name"));
  assert.deepEqual(api.requests, []);

  await user.menu("/customer/name").selectOption("empty");
  await user.run();
  assert.equal(JSON.parse(api.last.body).customer.name, "");
});

it("does not take stray typing for a choice of null or empty", async (user) => {
  await user.open(shop, "update-order");
  await user.unfold();
  await user.field("/state").press("Tab");
  await isFocused(user.menu("/note"));
  await user.page.keyboard.type("n");
  assert.equal(await user.menu("/note").inputValue(), "absent");
});

it("refuses a file that could not be read, in either view", async (user) => {
  await user.open(shop, "upload-product-photo");
  await user.field("/sku").fill("KTL-1");
  const path = join(scratchFolder(), "huge.png");
  await writeFile(path, "");
  await truncate(path, 65 * 1024 ** 2);
  await user.field("/photo").setInputFiles(path);
  for (const view of ["Form", "JSON"]) {
    await user.tab(view);
    await user.run(/Not sent/);
    await shows(user.page.locator("form"), /is too large for this page/);
  }
  assert.deepEqual(api.requests, []);
});

it("refuses a required file that is not chosen", async (user) => {
  await user.open(shop, "upload-product-photo");
  await user.field("/sku").fill("KTL-1");
  await user.run(/Not sent/);
  await shows(user.fault("/photo"), /^is required/);
  assert.deepEqual(api.requests, []);
});

for (const [name, device] of Object.entries({ desktop: {}, phone })) {
  it(
    `runs on Enter in a text field, on a ${name}`,
    async (user) => {
      await user.open(shop, "search-products");
      await user.field("/q").fill("kettle");
      await user.run(/Succeeded/, () => user.field("/q").press("Enter"));
      assert.equal(api.last.url, "/products?q=kettle");
    },
    device,
  );
}

it("starts a new line on Shift+Enter", async (user) => {
  await user.open(lab, "issues-create");
  await user.field("/title").fill("one");
  await user.field("/title").press("Shift+Enter");
  await user.field("/title").pressSequentially("two");
  await user.run();
  assert.deepEqual(
    api.requests.map(({ body }) => body),
    ['{"title":"one\\ntwo"}'],
  );
});

it("takes plain text for a string or an integer", async (user) => {
  await user.open(lab, "issues-create");
  await user.field("/title").fill('The "kettle" leaks');
  await user.run();
  assert.equal(JSON.parse(api.last.body).title, 'The "kettle" leaks');

  await user.menu("/title").selectOption("integer");
  await user.field("/title").fill("12");
  await user.run();
  assert.equal(api.last.body, '{"title":12}');
});

async function addFurtherArgument(user, name, value) {
  await user.open(openEnded, "label");
  await user.field("/title").fill("A title");
  await user.button("Add a further argument").click();
  await user.page.getByRole("textbox", { name: "Name" }).fill(name);
  await user.page.getByRole("textbox", { name: "value" }).fill(value);
}

for (const stray of ["12", "true"]) {
  it(`refuses ${stray} as the further arguments`, async (user) => {
    const form = user.page.locator("form");
    await addFurtherArgument(user, "", stray);
    await user.run(/Not sent/);
    await shows(form, /needs a name/);

    await addFurtherArgument(user, stray, "");
    await user.run(/Not sent/);
    await shows(form, /is blank/);

    await user.tab("JSON");
    await user.json.fill(stray);
    await user.run(/Not sent/);
    await shows(form, /must be a JSON object/);
  });
}

it("sends a further argument as the type that is chosen, under a name of its own", async (user) => {
  await addFurtherArgument(user, "count", "12");
  await shows(user.request, /"count": "12"/);
  await user.menu("/count").selectOption("number");
  await user.page.getByRole("textbox", { name: "value" }).fill("12");
  await shows(user.request, /"count": 12/);

  await user.page.getByRole("textbox", { name: "Name" }).fill("title");
  await user.run(/Not sent/);
  await shows(user.page.locator("form"), /"title" is already in use/);
});

it("says that a mock sends nothing, and says so nowhere else", async (user) => {
  await user.page.goto(mock);
  await shows(user.page.getByRole("banner"), /Mock mode\. Nothing is sent/);
  await user.open(mock, "cancel-order");
  await shows(user.page.locator(".run-bar"), /nothing is sent/);
  await user.field("/id").fill("7");
  await user.run(/Mock answer/);
  assert.deepEqual(api.requests, []);

  await user.open(shop, "cancel-order");
  assert.doesNotMatch(await user.page.locator("body").innerText(), /mock/i);
});

it("keeps the digits of numbers, both ways", async (user) => {
  const digits = /9007199254740993[\s\S]*1\.10|1\.10[\s\S]*9007199254740993/;
  api.answer('{"serial":9007199254740993,"weight":1.10}');
  await user.open(lab, "issues-create");
  await user.field("/title").fill("t");
  await user.unfold();
  await user.field("/weight").fill("1.10");
  await user.field("/serial").fill("9007199254740993");
  await shows(user.request, digits);
  await user.tab("JSON");
  assert.match(await user.json.inputValue(), digits);
  await user.run();
  assert.equal(api.last.body, '{"title":"t","weight":1.10,"serial":9007199254740993}');
  await shows(user.result, digits);
  assert.match((await user.save()).bytes.toString(), digits);
});

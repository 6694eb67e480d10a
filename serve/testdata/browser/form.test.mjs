// Forms at any depth, and the JSON view beside them.
import assert from "node:assert/strict";
import { beforeEach } from "node:test";
import { isFocused, isInView, it, phone, shows } from "./harness.mjs";
import { API, serve } from "./servers.mjs";

const api = new API();
await api.start();
const shop = await serve("generated/shop", "--base-url", api.url);
const lab = await serve("serve/testdata/browser/lab.openapi.yaml", "--base-url", api.url);
const agentTools = await serve("agent-tools");
beforeEach(() => api.reset());

it("builds objects, lists and a tagged union", async (user) => {
  await user.open(shop, "create-order");
  await user.field("/customer/name").fill("Ada");
  for (const [i, sku] of ["A-1", "B-2", "C-3"].entries()) {
    await user.press("/lines", "Add item");
    await isFocused(user.field(`/lines/${i}/sku`));
    await user.field(`/lines/${i}/sku`).fill(sku);
    await user.field(`/lines/${i}/quantity`).fill("2");
  }
  await user.button("Remove #2").click();
  await user.unfold();
  await user.press("/payment", "card");
  await user.field("/payment/token").fill("tok_1");
  await user.inspect("shop-order");
  await user.run();
  assert.deepEqual(JSON.parse(api.last.body), {
    customer: { name: "Ada" },
    lines: [
      { sku: "A-1", quantity: 2 },
      { sku: "C-3", quantity: 2 },
    ],
    payment: { method: "card", token: "tok_1" },
  });
});

it("builds maps, choices and a shape that contains itself", async (user) => {
  await user.open(lab, "issues-create");
  await user.field("/title").fill("t");
  await user.unfold();
  await user.field("/locked").selectOption("false");
  await user.menu("/labels").selectOption("empty");
  await user.press("/scores", "Add entry");
  await user.page.keyboard.type("__proto__");
  await user.field("/scores/__proto__").fill("3");
  await user.press("/parent", "Fill in");
  await user.field("/parent/name").fill("a");
  await user.unfold("/parent");
  await user.press("/parent/children", "Add item");
  await user.field("/parent/children/0/name").fill("b");
  await user.run();
  const parent = '"parent":{"name":"a","children":[{"name":"b"}]}';
  assert.equal(api.last.body, `{"title":"t","locked":false,"labels":[],"scores":{"__proto__":3},${parent}}`);
});

it("sends nothing for an object that was only looked into", async (user) => {
  await user.open(lab, "charge");
  await user.field("/amount").fill("5");
  await user.press("/shipping", "Fill in");
  await user.run();
  await user.field("/shipping/city").fill("Oslo");
  await user.run();
  await user.menu("/shipping").selectOption("empty text");
  await user.run();
  const bodies = api.requests.map(({ body }) => decodeURIComponent(body));
  assert.deepEqual(bodies, ["amount=5", "amount=5&shipping[city]=Oslo", "amount=5&shipping="]);
});

it("puts required fields first, folds the rest, and names what a fold holds", async (user) => {
  await user.open(shop, "update-order");
  assert.ok(await user.field("/id").isVisible());
  assert.ok(await user.field("/note").isHidden());
  await user.unfold();
  await user.field("/note").fill("Hurry");
  await shows(user.page.locator(".optional > summary"), /2 optional fields\s*set: note/);
});

it("sends a picked file whole, under its name, also from the JSON view", async (user) => {
  const buffer = Buffer.from(Array.from({ length: 70_000 }, (_, i) => i % 256));
  await user.open(shop, "upload-product-photo");
  await user.field("/sku").fill("KTL-1");
  await user.field("/photo").setInputFiles({ name: "kettle.png", mimeType: "image/png", buffer });
  await user.run();
  await user.tab("JSON");
  const shown = await user.json.inputValue();
  assert.match(shown, /"photo": "<file 1: kettle.png>"/);
  await user.json.fill(shown.replace("KTL-1", "KTL-2"));
  await user.run();
  assert.equal(api.requests.length, 2);
  for (const { bytes, body } of api.requests) {
    assert.ok(bytes.includes(buffer));
    assert.match(body, /filename="kettle.png"/);
  }
});

it("fills the form from the JSON view", async (user) => {
  await user.open(shop, "create-order");
  await user.tab("JSON");
  await user.json.fill('{"lines":[{"sku":"A-1"}],"payment":{"method":"invoice","dueInDays":30},"note":null}');
  await user.tab("Form");
  assert.equal(await user.field("/lines/0/sku").inputValue(), "A-1");
  assert.equal(await user.menu("/payment").inputValue(), "invoice");
  assert.equal(await user.field("/payment/dueInDays").inputValue(), "30");
  assert.equal(await user.menu("/note").inputValue(), "null");
});

it("keeps JSON that cannot be read, and says where its fault is", async (user) => {
  await user.open(shop, "get-order");
  await user.tab("JSON");
  await user.json.fill('{\n  "id": 1,\n  "id": 2\n}');
  await user.tab("Form");
  await shows(user.page.locator("form"), /"id" is given twice at line 3/);
  assert.ok(await user.json.isVisible());
});

it("gives back any value that passes through the form, whether it fits the schema or not", async (user) => {
  await user.open(lab, "issues-create");
  const changed = await user.page.evaluate(async () => {
    const { Arguments } = await import("/ui/form/arguments.js");
    const { Digits, stringify } = await import("/ui/json.js");
    const sheet = await (await fetch("/ui/data/tools/issues-create")).json();
    let seed = 1;
    const pick = (choices) => {
      seed = (seed * 48271) % 2147483647;
      return choices[seed % choices.length];
    };
    const names = ["title", "body", "locked", "weight", "labels", "scores", "parent", "anything", "name", "children"];
    const some = (make) => Array.from({ length: pick([0, 1, 2, 4]) }, make);
    const scalars = ["", " ", "a\r\nb", "12", "null", true, false, null, new Digits("1.10"), new Digits("-0")];
    const object = (depth) => new Map(some(() => [pick([...names, "", "a/b", "x\ny"]), any(depth - 1)]));
    const list = (depth) => some(() => any(depth - 1));
    const any = (depth) => (depth === 0 ? pick(scalars) : pick([object, list, () => pick(scalars)])(depth));
    const sorted = (value) => {
      if (value instanceof Map) {
        return new Map([...value.keys()].sort().map((key) => [key, sorted(value.get(key))]));
      }
      return Array.isArray(value) ? value.map(sorted) : value;
    };

    const form = new Arguments(sheet);
    const pairs = Array.from({ length: 400 }, () => {
      const value = object(4);
      form.write(value);
      return [stringify(sorted(value)), stringify(sorted(form.read().value))];
    });
    return pairs.filter(([given, read]) => given !== read);
  });
  assert.deepEqual(changed.slice(0, 3), []);
});

it(
  "shows the server's faults at their fields, and brings the first into view",
  async (user) => {
    await user.open(shop, "create-order");
    await user.tab("JSON");
    const lines = [...new Array(6).fill({ sku: "A-1", quantity: 1 }), { sku: "A-1", quantity: 0 }];
    await user.json.fill(JSON.stringify({ customer: { name: "Ada" }, lines, note: "x".repeat(501) }));
    await user.run(/Refused/);
    await shows(user.page.locator("form"), /lines\/6\/quantity must be at least 1/);

    await user.tab("Form");
    await user.page.locator("details.optional[open] > summary").last().click();
    await user.run(/Refused/);
    await shows(user.fault("/lines/6/quantity"), /^must be at least 1/);
    await isInView(user.fault("/lines/6/quantity"));
    await isFocused(user.field("/lines/6/quantity"));
    assert.ok(await user.fault("/note").isVisible(), "a fault opens its fold");
    await user.inspect("shop-fault");

    await user.field("/lines/6/quantity").fill("1");
    assert.ok(await user.fault("/lines/6/quantity").isHidden());
  },
  phone,
);

it("refuses a number that is none, and an item that is blank", async (user) => {
  await user.open(lab, "issues-create");
  await user.field("/title").fill("t");
  await user.unfold();
  await user.field("/weight").fill("1,5");
  await user.press("/labels", "Add item");
  await user.run(/Not sent/);
  await shows(user.fault("/weight"), /must be a number/);
  await shows(user.fault("/labels/0"), /is blank/);
});

it("starts from a catalog's example", async (user) => {
  await user.open(agentTools, "concat");
  await user.run();
  await shows(user.result, /sunflower/);
});

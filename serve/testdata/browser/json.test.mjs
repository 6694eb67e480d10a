// The page's JSON parser, held to the one that JavaScript has.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

// Node would take a .js file outside a package for CommonJS.
const source = await readFile(new URL("../../../templates/web/ui/json.js", import.meta.url));
const { parse, pretty, stringify } = await import(`data:text/javascript;base64,${source.toString("base64")}`);

function outcome(read) {
  try {
    return read();
  } catch (error) {
    return error.name;
  }
}

test("takes and refuses what JSON.parse does", () => {
  const pieces = [
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    " ",
    "\n",
    '"',
    '"a"',
    '"\\""',
    "\\",
    "0",
    "-",
    "1.10",
    "e3",
    "true",
    "null",
  ];
  let seed = 1;
  const below = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const sample = '{"a":[1.10,{"b":null},[]],"c":"\\u00e9\\\\","d":{},"e":-0e1}';
  for (let i = 0; i < 20_000; i++) {
    const at = below(sample.length);
    const text = sample.slice(0, at) + pieces[below(pieces.length)] + sample.slice(at + below(4));
    const ours = outcome(() => JSON.parse(pretty(parse(text))));
    const theirs = outcome(() => JSON.parse(text));
    assert.deepEqual(ours, theirs, text);
  }
});

test("keeps digits, the order of keys, and long strings", () => {
  const text = `{"2":9007199254740993,"1":[1.10,1E400,-0],"__proto__":"${"\\n".repeat(3_000_000)}"}`;
  assert.ok(stringify(parse(text)) === text);
});

// Files and sources that the tests make.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** gif is an image of one pixel. */
export const gif = Buffer.from("47494638396101000100800000336699ffffff2c00000000010001000002024401003b", "hex");

/** Returns a BMP image of a colour gradient. Its width must be a multiple of four. */
export function gradient(width, height) {
  const headerBytes = 54;
  const file = Buffer.alloc(headerBytes + 3 * width * height);
  file.write("BM");
  const fields = { 2: file.length, 10: headerBytes, 14: 40, 18: width, 22: height, 26: (24 << 16) | 1 };
  for (const [offset, value] of Object.entries(fields)) {
    file.writeUInt32LE(value, Number(offset));
  }
  for (let i = 0; i < width * height; i++) {
    file.set([200, (255 * (i % width)) / width, (255 * i) / (width * height)], headerBytes + 3 * i);
  }
  return file;
}

/** Returns a folder that is removed when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "toolc-browser-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Writes a spec or a catalog to a file, and returns its path. */
export function sourceFile(source) {
  const path = join(scratchFolder(), "source.json");
  writeFileSync(path, JSON.stringify(source));
  return path;
}

export const markup = '</textarea></script><img src=x onerror="window.hacked=1">{{.}}';

/** Returns a spec of GitHub's size, whose every text tries to be markup. */
export function hostileSpec() {
  const paths = {};
  for (let i = 0; i < 845; i++) {
    const schema = { type: "object", properties: { [markup]: { type: "string", description: markup } } };
    const get = {
      operationId: `thing${i}`,
      summary: `Thing ${i} <svg onload="window.hacked=1">`,
      tags: [`"><b>tag${i % 3}`],
      parameters: [{ name: "pick", in: "query", description: markup, schema: { enum: [markup] } }],
      responses: { 200: { content: { "application/json": { schema, example: { [markup]: markup } } } } },
    };
    paths[`/things${i}`] = { get };
  }
  return { openapi: "3.1.0", info: { title: markup }, servers: [{ url: "http://127.0.0.1:1" }], paths };
}

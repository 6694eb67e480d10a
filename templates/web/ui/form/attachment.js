// A file that is part of the arguments, where JSON carries it as base64.
import { mapScalars } from "../json.js";

/** picked holds each attachment by its stand-in. */
const picked = new Map();

export class Attachment {
  base64 = "";
  /** failure says why the file could not be read. */
  failure = "";

  constructor(file) {
    this.name = file.name;
    this.size = file.size;
    this.standIn = `<file ${picked.size + 1}: ${file.name}>`;
    this.loaded = this.#read(file);
    picked.set(this.standIn, this);
  }

  toJSON() {
    return this.base64;
  }

  #read(file) {
    // The server's limit is lower, but a file much larger than this would stall the page before it could say so.
    const largest = 64 * 1024 ** 2;
    if (file.size > largest) {
      this.failure = "is too large for this page; send it with toolc call --file";
      return Promise.resolve();
    }
    const reader = new FileReader();
    reader.readAsDataURL(file.slice(0, file.size, "application/octet-stream"));
    return new Promise((resolve) => {
      reader.addEventListener("loadend", () => {
        this.failure = reader.error ? "could not be read; choose it again" : "";
        this.base64 = reader.result?.split(",")[1] ?? "";
        resolve();
      });
    });
  }
}

/** Waits until every file that has been picked is read. */
export async function attachmentsLoaded() {
  await Promise.all([...picked.values()].map((attachment) => attachment.loaded));
}

/** Returns a value for the JSON view, which names a file in place of showing megabytes of base64. */
export function withStandIns(value) {
  return mapScalars(value, (scalar) => (scalar instanceof Attachment ? scalar.standIn : scalar));
}

export function withAttachments(value) {
  return mapScalars(value, (scalar) => picked.get(scalar) ?? scalar);
}

export function attachmentsIn(value) {
  if (value instanceof Map || Array.isArray(value)) {
    return [...value.values()].flatMap(attachmentsIn);
  }
  return value instanceof Attachment ? [value] : [];
}

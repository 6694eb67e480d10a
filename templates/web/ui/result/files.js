// Showing and saving files. Whatever a file holds, it never becomes a document of this origin.
import { button, byteSize, el } from "../dom.js";

/** largestImage is the size up to which an image is shown. */
const largestImage = 20 * 1024 ** 2;

const extensions = {
  "application/gzip": "gz",
  "audio/mpeg": "mp3",
  "image/jpeg": "jpg",
  "image/svg+xml": "svg",
  "text/plain": "txt",
};

/** Returns a name for a file that came with only a media type. */
export function nameFor(stem, mime) {
  const essence = mime.split(";")[0].trim().toLowerCase();
  const subtype = essence.match(/^\w+\/([a-z0-9]{2,5})$/)?.[1];
  return `${stem}.${extensions[essence] ?? subtype ?? "bin"}`;
}

/** Saves text, bytes or a Blob as a file. */
export function save(name, content) {
  // A blob's address has this page's origin. With this type, a browser that opened it would still not run it.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

function isImage(mime) {
  return /^image\/[\w.+-]+\s*(;|$)/i.test(mime);
}

/**
 * Returns the view of a file: {name, mime, size, content}, where content() gives its bytes or a promise of them.
 * onFailure hears why they could not be had.
 */
export function fileView({ name, mime, size, content }, onFailure) {
  const withContent = (use) => Promise.resolve().then(content).then(use).catch(onFailure);
  const facts = el("div", {}, el("p.name", {}, name), el("p.muted", {}, `${mime}, ${byteSize(size)}`));
  const saver = button("Save", () => withContent((bytes) => save(name, bytes)), { "aria-label": `Save ${name}` });
  const view = el("div.file", {}, el("div.file-head", {}, facts, saver));
  if (isImage(mime) && size <= largestImage) {
    withContent((bytes) => view.append(imageOf(name, new Blob([bytes], { type: mime }))));
  }
  return view;
}

// An SVG runs no script in an img. Its address is a data URL, which has no origin if it is opened in a tab of its own.
function imageOf(name, blob) {
  const unreadable = () => image.replaceWith(el("p.muted", {}, "The browser cannot show this image."));
  const image = el("img", { alt: `The image ${name}`, onerror: unreadable });
  const reader = new FileReader();
  reader.addEventListener("load", () => image.setAttribute("src", reader.result));
  reader.readAsDataURL(blob);
  return image;
}

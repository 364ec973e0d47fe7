// Files in and out.

import { byId, element, notify } from "./dom.js";

const MOST_BYTES = 100_000_000; // as for indep's own `load`

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const stemOf = (name) => name.replace(/(\.\w+)?(\.gz)?$/, "");

// A name for a file, from a claim or a title.
export function fileName(text) {
  const spoken = text.replace(/_\|\|_|[⊥⫫]+|\\perp/g, " indep ").replace(/\||\\mid/g, " given ");
  return [...(spoken.match(/[\p{L}\p{N}_]+/gu) ?? ["claim"]).join("-")].slice(0, 60).join("");
}

// `use` gets the files that are chosen through the input, or dropped on the area.
export function onFile(inputId, areaId, use) {
  const take = async ([...files]) => {
    const [file, large] = [files[0], files.find(({ size }) => size > MOST_BYTES)];
    if (large) notify(`${large.name} is past the limit of 100 MB.`);
    else if (file) await use(...files).catch((error) => notify(`${file.name} cannot be opened: ${error.message}`));
  };
  const input = byId(inputId);
  input.onchange = () => take(input.files).then(() => (input.value = ""));
  if (!areaId) return;
  const isFile = (event) => event.dataTransfer.types.includes("Files");
  byId(areaId).ondragover = (event) => !isFile(event);
  byId(areaId).ondrop = (event) => {
    take(event.dataTransfer.files);
    return !isFile(event);
  };
}

// Gzipped, which indep reads as it is, and in base64, which storage and links can hold.
export async function packed(blob) {
  const [first, second] = new Uint8Array(await blob.slice(0, 2).arrayBuffer());
  const isGzip = first === 0x1f && second === 0x8b;
  const small = isGzip ? blob : await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(small));
  return reader.result.split(",").pop();
}

// In the encodings that indep reads.
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)];
  let text;
  try {
    text = new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes);
  }
  if (text.includes("\0")) throw new Error("it is not plain text.");
  return text.replace(/\r\n?/g, "\n");
}

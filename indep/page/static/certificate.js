// The view "Verify a certificate".

import { course } from "./course.js";
import { badge, button, byId, element, fit, markup } from "./dom.js";
import { ask } from "./engine.js";
import { onFile, packed, stemOf } from "./files.js";
import { Result } from "./result.js";
import { get, go, replace } from "./state.js";

export const result = new Result("certificate-result", refresh, () => `${stemOf(get("certificateFile"))}-verified`);

export function refresh() {
  byId("certificate-name").textContent = get("certificateFile");
  result.begin(verify);
}

async function verify() {
  const request = { kind: "certificate", file: get("certificateFile"), data: get("certificateData") };
  if (!request.data) return result.hint(request.file ? `Open ${request.file} again: it was too large to keep.` : "Open a file, drop one here, or try an example.");
  const reply = await result.ask(request);
  if (!reply) return;
  if (reply.error) return result.refuse(reply.error.message);
  const { items } = reply;
  const worst = ["invalid", "unknown", "valid"].find((status) => items.some((item) => item.status === status));
  const tally = `${items.filter((item) => item.status === "valid").length} of ${items.length} verified.`;
  const shown = items.map(({ status, word, summary, html, folded }, item) =>
    element("article", "", element("p", "", badge(status, word), " ", summary), folded ? unfolding({ ...request, item }) : markup(html)),
  );
  const word = items.length > 1 ? tally : items[0].word;
  result.show(worst, tally, [items.length > 1 ? element("p", "", tally) : "", ...shown], reply.accepted ? request : null, word);
}

// In a long file, an item is explained when the reader asks.
function unfolding(request) {
  const details = element("details", "", element("summary", "", "Its argument and its numbers"));
  const explain = async () => {
    const reply = await ask(request);
    details.append(reply.html ? markup(reply.html) : `It could not be shown: ${reply.error?.message ?? reply.failed ?? reply.fault}`);
    fit();
  };
  details.addEventListener("toggle", explain, { once: true });
  return details;
}

async function open(name, blob) {
  const certificateData = await packed(blob);
  go({ view: "certificate" });
  replace({ certificateFile: name, certificateData });
}

for (const [name, text] of Object.entries(course.certificates)) {
  byId("certificate-examples").append(button(name, () => open(name, new Blob([text]))));
}
byId("open-certificate").onclick = () => byId("certificate-file").click();
onFile("certificate-file", "certificate-view", (file) => open(file.name, file));

// Calling the server, and asking for its API key if it has one. The key is kept in memory only.

import { element } from "./dom.js";

let key = "";
let asking = null;

/** A GET, or with a body of JSON text a POST. It gives any answer but a 401. */
export async function send(path, body, signal) {
  for (;;) {
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const method = body === undefined ? "GET" : "POST";
    const response = await fetch(path, { method, headers, body, signal }).catch((error) => {
      throw signal?.aborted ? error : new Error("The server does not answer; check that it is running.");
    });
    if (response.status !== 401) return response;
    await (asking ??= askForKey());
  }
}

/** As `send`, for an object, and throwing a refusal's message. */
export async function call(path, body, signal) {
  const response = await send(path, JSON.stringify(body), signal);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({})); // a proxy's refusal may not be JSON
  throw new Error(refusal.error ?? `The server answered ${response.status}.`);
}

export async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function askForKey() {
  const input = element("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const form = element(
    "form",
    { method: "dialog", className: "stack" },
    element("h2", {}, "This server needs its API key"),
    element("p", { className: "error", role: "alert" }, key && "That key is wrong."),
    element("label", { className: "field" }, "API key", input),
    element("button", { className: "primary" }, "Continue"),
  );
  const dialog = element("dialog", { className: "card", ariaLabel: "API key" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      [key, asking] = [input.value.trim(), null];
      dialog.remove();
      if (key) resolve();
      else reject(new Error("This server needs its API key; reload the page to give it."));
    };
  });
}

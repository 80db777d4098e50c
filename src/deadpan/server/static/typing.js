// The verdict on a text, as it is typed.

import { byId, element } from "./dom.js";
import { call } from "./server.js";

const PAUSE_MS = 120;
const STRONGEST_SHOWN = 4;
// A span is shaded against the strongest one, or against this weight if none is as strong.
const NOTABLE_WEIGHT = 0.05;
const FAINTEST_SHADE = 0.1;

const [text, context, reading, words] = ["text", "context", "reading", "words"].map(byId);
const invitation = words.textContent;
let timer;
let asking = false;

export function setUpTyping(info) {
  reading.style.setProperty("--threshold", info.threshold);
  text.oninput = context.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  };
  for (const example of byId("examples").children) {
    example.onclick = () => tryText(example.dataset.text, example.dataset.context);
  }
  refresh();
}

export function tryText(body, parent = "") {
  [text.value, context.value] = [body, parent];
  reading.scrollIntoView({ block: "nearest" });
  refresh();
}

/** One request at a time, so that answers can't cross and a fast typist can't fill the queue. */
async function refresh() {
  if (asking) return;
  asking = true;
  reading.ariaBusy = "true";
  const asked = { text: text.value, context: context.value };
  try {
    show(asked.text, asked.text.trim() ? await (await call("explain", asked)).json() : null);
  } catch (error) {
    show("", null, error.message);
  }
  asking = false;
  reading.ariaBusy = "false";
  if (asked.text !== text.value || asked.context !== context.value) refresh();
}

function show(body, answer, error = "") {
  const { sarcasm_predicted: sarcastic, sarcasm_score: score = null, sarcasm_spans: spans = [] } = answer ?? {};
  const verdict = score === null ? "" : sarcastic ? "Sarcastic" : "Sincere";
  reading.dataset.verdict = verdict;
  reading.style.setProperty("--score", score ?? 0);
  byId("verdict").textContent = verdict || (answer || error ? "Not scored" : "No text yet");
  byId("score").textContent = score?.toFixed(2) ?? "";
  byId("note").textContent = answer?.sarcasm_note ? `Note: ${answer.sarcasm_note}.` : "";
  byId("text-error").textContent = error;

  const ranked = spans.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
  const scale = Math.max(Math.abs(ranked[0]?.weight ?? 0), spans.some(isPassage) ? 0.005 : NOTABLE_WEIGHT);
  const isShaded = (span) => Math.abs(span.weight) / scale >= FAINTEST_SHADE;
  words.replaceChildren(...(answer ? highlighted(body, spans.filter(isShaded), scale) : [invitation]));
  words.classList.toggle("long", body.length > 200);
  const strongest = words.querySelector(".strongest");
  words.scrollTop = strongest ? strongest.offsetTop - words.clientHeight / 3 : 0;
  byId("strongest").replaceChildren(...ranked.filter(isShaded).slice(0, STRONGEST_SHOWN).map(weightTag));
}

// One passage of a long text moves its score far less than one word of a short text does.
const isPassage = (span) => /\s/.test(span.text);
const direction = (span) => (span.weight > 0 ? "sarcastic" : "sincere");
const signed = (span) => `${span.weight > 0 ? "+" : "−"}${Math.abs(span.weight).toFixed(isPassage(span) ? 3 : 2)}`;

function highlighted(body, spans, scale) {
  const characters = Array.from(body); // the server counts code points, and JavaScript halves of them
  const pieces = [];
  let done = 0;
  for (const span of spans) {
    const shade = Math.abs(span.weight) / scale;
    const mark = element("mark", { className: direction(span), title: signed(span) }, span.text);
    mark.style.setProperty("--shade", shade);
    mark.classList.toggle("strongest", shade === 1);
    pieces.push(characters.slice(done, span.start).join(""), mark);
    done = span.end;
  }
  return [...pieces, characters.slice(done).join("")];
}

function weightTag(span) {
  const title = `Without this, the score would be ${span.weight > 0 ? "lower" : "higher"}.`;
  const weight = element("b", { className: direction(span) }, signed(span));
  return element("span", { className: "tag", title }, element("bdi", {}, span.text), weight);
}

// A file's scores: how many are flagged, their histogram, and the top rows.

import { byId, counted, element } from "./dom.js";
import { tryText } from "./typing.js";

const BINS = 25;
const bars = Array.from({ length: BINS }, () => element("div"));
let scores = [];
let topRows = [];
let cut; // not read from the slider, which would round the model's own threshold to its steps

export const threshold = () => cut;

export function setUpResults(modelThreshold) {
  byId("threshold").value = cut = modelThreshold;
  byId("threshold").oninput = ({ target }) => {
    cut = target.valueAsNumber;
    draw();
  };
  byId("histogram").style.setProperty("--bins", BINS);
  bars.forEach((bar, bin) => bar.style.setProperty("--bin", bin));
  byId("histogram").append(...bars);
}

export function clearResults() {
  [scores, topRows] = [[], []];
  byId("results").hidden = byId("download").disabled = true;
  byId("remarks").textContent = "";
  byId("top").replaceChildren();
}

export function showScores(soFar) {
  scores = soFar;
  byId("results").hidden = false;
  byId("results").ariaBusy = "true";
  draw();
}

export function showSummary(top, remarks) {
  topRows = top;
  byId("top").replaceChildren(...top.map(topRow));
  byId("remarks").textContent = remarks.join(" ");
  byId("download").disabled = false;
  byId("results").ariaBusy = "false";
  draw();
}

function topRow({ row, score, text, context }) {
  const button = element(
    "button",
    { onclick: () => tryText(text, context) },
    element("b", {}, score.toFixed(2)),
    element("bdi", {}, text.slice(0, 400)),
    element("small", {}, `row ${row.toLocaleString("en")}`),
  );
  return element("li", {}, button);
}

function draw() {
  const heights = bars.map(() => 0);
  let [scored, flagged] = [0, 0];
  for (const score of scores) {
    if (score === null) continue;
    heights[Math.min(Math.floor(score * BINS), BINS - 1)] += 1;
    scored += 1;
    flagged += score >= cut;
  }
  const tallest = Math.max(1, ...heights);
  bars.forEach((bar, bin) => {
    bar.style.height = heights[bin] ? `max(2px, ${(100 * heights[bin]) / tallest}%)` : 0;
    bar.title = `${(bin / BINS).toFixed(2)} to ${((bin + 1) / BINS).toFixed(2)}: ${counted(heights[bin], "row")}`;
  });
  byId("histogram").ariaLabel = `Histogram of scores. The most common is ${bars[heights.indexOf(tallest)]?.title ?? "none"}.`;
  byId("histogram").style.setProperty("--threshold", cut);
  byId("threshold-text").textContent = cut.toFixed(2);
  byId("flagged").textContent = `${flagged.toLocaleString("en")} flagged`;
  const share = scored ? `${((100 * flagged) / scored).toFixed(1)}% of ` : "";
  const skipped = scores.length - scored;
  byId("counts").textContent = share + counted(scored, "scored row") + (skipped ? `, ${skipped.toLocaleString("en")} skipped` : "");
  topRows.forEach(({ score }, place) => {
    byId("top").children[place].className = score >= cut ? "sarcastic" : "sincere";
  });
}

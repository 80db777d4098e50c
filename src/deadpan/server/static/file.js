// Choosing a file, having it scored, and saving the result. The server does all reading and writing.

import { byId, counted, element } from "./dom.js";
import { clearResults, showScores, showSummary, setUpResults, threshold } from "./results.js";
import { call, jsonLines } from "./server.js";

let info;
let file;
let upload; // the file as the server takes it
let table; // what the server found in it
let scored; // every row's score and note, once all have come
let step = new AbortController();

export function setUpFiles(serverInfo) {
  info = serverInfo;
  setUpResults(info.threshold);
  byId("file-hint").append(`, up to ${info.limits.file_bytes / 1e6} MB`);
  byId("context-field").hidden = !info.uses_context;
  byId("file").onchange = ({ target }) => {
    choose(target.files[0]);
    target.value = ""; // or choosing the same file after mending it would do nothing
  };
  // The whole window takes a file, since a near miss would otherwise leave the page.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", kind === "dragover");
      if (kind === "drop") choose(event.dataTransfer.files[0]);
    });
  }
  for (const [form, work] of Object.entries({ reread: readColumns, columns: score, save: download })) {
    byId(form).onsubmit = (event) => {
      event.preventDefault();
      run(work);
    };
  }
  byId("stop").onclick = () => {
    step.abort();
    if (!scored) clearResults();
    byId("start").focus();
  };
}

/** Each step stops the one before, so that an old answer never lands on a new file. */
async function run(work) {
  step.abort();
  const own = (step = new AbortController());
  byId("file-error").textContent = "";
  byId("working").hidden = true;
  try {
    await work(own.signal);
  } catch (error) {
    // The readers' messages name the command line's options, which here are fields.
    const message = error.message.replace(/--(encoding|sheet)/, "the $1 field below");
    if (!own.signal.aborted) byId("file-error").textContent = message;
    if (message !== error.message) byId("reread").hidden = false;
  }
  if (own === step) byId("working").hidden = true;
}

function choose(chosen) {
  if (!chosen) return;
  file = chosen;
  byId("reread").reset();
  byId("reread").hidden = true;
  run(readColumns);
}

async function readColumns(signal) {
  clearResults();
  byId("columns").hidden = true;
  byId("drop").classList.add("chosen");
  byId("file-name").textContent = file.name;
  byId("file-hint").textContent = "Drop or choose another";
  if (file.size > info.limits.file_bytes) {
    throw new Error(`The file is over ${info.limits.file_bytes / 1e6} MB; score it with \`deadpan predict -i FILE\`.`);
  }
  showProgress("Reading");
  const [encoding, sheet] = ["encoding", "sheet"].map((id) => byId(id).value.trim() || null);
  const read = { name: file.name, content: await asBase64(file), encoding, sheet };
  table = await (await call("files/columns", read, signal)).json();
  upload = read;

  const options = () => table.columns.map((name, place) => new Option(columnLabel(name, place), place));
  byId("text-column").replaceChildren(new Option("Choose a column", ""), ...options());
  byId("text-column").value = table.text_column ?? "";
  byId("context-column").replaceChildren(new Option("None", ""), ...options());
  byId("format").value = table.format === "txt" ? "tsv" : table.format;
  byId("start").textContent = `Score ${counted(table.rows, "row")}`;
  byId("columns").hidden = false;
  byId("text-column").focus();
}

function columnLabel(name, place) {
  const first = table.first_row[place] ?? "";
  const example = first.length > 30 ? `${first.slice(0, 30)}…` : first;
  return (name.slice(0, 60) || `Column ${place + 1}`) + (example && ` (${example})`);
}

async function score(signal) {
  const position = (id) => (byId(id).value === "" ? null : Number(byId(id).value));
  const body = { ...upload, text_column: position("text-column"), context_column: position("context-column") };
  const [scores, notes] = [[], []];
  scored = null;
  clearResults();
  showProgress("Starting");
  try {
    for await (const line of jsonLines(await call("files/scores", body, signal))) {
      signal.throwIfAborted();
      if (line.error) throw new Error(line.error);
      if (line.top) {
        scored = { scores, notes };
        return showSummary(line.top, [...table.remarks, ...line.remarks]);
      }
      scores.push(...line.scores);
      notes.push(...line.notes);
      showScores(scores);
      showProgress(`${scores.length.toLocaleString("en")} of ${counted(table.rows, "row")}`, scores.length / table.rows);
    }
    throw new Error("The server stopped before the last row; score the file again.");
  } catch (error) {
    if (!signal.aborted) clearResults(); // part of a file must not pass for all of it
    throw error;
  }
}

async function download(signal) {
  showProgress("Writing");
  const format = byId("format").value;
  const response = await call("files/download", { ...upload, ...scored, threshold: threshold(), format }, signal);
  const href = URL.createObjectURL(await response.blob());
  const stem = upload.name.replace(/(\.[^.]+)?(\.gz)?$/i, "");
  element("a", { href, download: `${stem}-scored.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function showProgress(text, fraction) {
  byId("working").hidden = false;
  byId("progress-text").textContent = text;
  if (fraction) byId("progress").value = fraction;
  else byId("progress").removeAttribute("value");
}

function asBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file can't be read; choose it again, and not a folder."));
    reader.readAsDataURL(blob);
  });
}

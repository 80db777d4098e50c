// The API's reference, drawn from its OpenAPI description, with a form to try each route.

import { byId, element } from "./dom.js";
import { call, send } from "./server.js";

const api = await (await call("openapi.json")).json();
const resolved = (schema) => (schema.$ref ? api.components.schemas[schema.$ref.split("/").pop()] : schema);
const schemaOf = (message) => message?.content?.["application/json"]?.schema;

for (const [path, operations] of Object.entries(api.paths)) {
  for (const [method, operation] of Object.entries(operations)) byId("routes").append(route(method, path, operation));
}

function route(method, path, operation) {
  const request = schemaOf(operation.requestBody);
  const { 200: success, ...refusals } = operation.responses;
  const statuses = Object.entries(refusals).map(([status, { description }]) => entry(status, "", description));
  const reference = element(
    "div",
    { className: "stack" },
    element("h2", {}, element("small", {}, method.toUpperCase()), " ", element("code", {}, path)),
    element("p", {}, operation.description),
    ...fieldList("Takes", request),
    ...fieldList("Answers", schemaOf(success)),
    request ? element("details", {}, element("summary", {}, "Refusals"), element("dl", {}, ...statuses.flat())) : "",
  );
  return element("section", { className: "card split" }, reference, trial(path, request && resolved(request)));
}

function fieldList(title, schema) {
  const entries = schema ? fields(schema, "") : [];
  return entries.length ? [element("h3", {}, title), element("dl", {}, ...entries)] : [];
}

/** An entry for each field, and for the fields within it. */
function fields(schema, path) {
  const { anyOf, items, properties = {}, required = [] } = resolved(schema);
  if (anyOf) return anyOf.flatMap((option) => fields(option, path));
  if (items) return fields(items, `${path}[]`);
  return Object.entries(properties).flatMap(([key, field]) => {
    const name = path ? `${path}.${key}` : key;
    const type = typeName(field) + (required.includes(key) ? "" : ", optional");
    return [...entry(name, type, field.description), ...fields(field, name)];
  });
}

function typeName(schema) {
  const { anyOf, items, type, enum: choices } = resolved(schema);
  if (anyOf) return anyOf.map(typeName).join(" | ");
  return choices?.map((choice) => `"${choice}"`).join(" | ") ?? (items ? `[${typeName(items)}]` : type);
}

function entry(name, type, description = "") {
  return [element("dt", {}, element("code", {}, name), " ", element("small", {}, type)), element("dd", {}, description)];
}

function trial(path, request) {
  const example = request?.required.map((key) => [key, request.properties[key].examples[0]]);
  const value = example && JSON.stringify(Object.fromEntries(example), null, 2);
  const body = request && element("textarea", { value, rows: 5, spellcheck: false, ariaLabel: `Body for ${path}` });
  const answer = element("pre", { role: "status" });
  async function onclick() {
    try {
      const response = await send(`.${path}`, body?.value);
      const isJson = response.headers.get("Content-Type") === "application/json";
      const shown = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
      answer.textContent = `${response.status} ${response.statusText}\n${shown}`;
    } catch (error) {
      answer.textContent = error.message;
    }
  }
  const button = element("button", { onclick, ariaLabel: `Send ${path}` }, "Send");
  return element("div", { className: "stack trial" }, body ?? "", button, answer);
}

import { byId } from "./dom.js";
import { setUpFiles } from "./file.js";
import { call } from "./server.js";
import { setUpTyping } from "./typing.js";

try {
  const info = await (await call("info")).json();
  const share = Math.round(info.base_rate * 100);
  byId("about").textContent = `Model: ${info.model}. Scores assume that ${share}% of texts are sarcastic.`;
  setUpTyping(info);
  setUpFiles(info);
} catch (error) {
  byId("page-error").textContent = error.message;
}

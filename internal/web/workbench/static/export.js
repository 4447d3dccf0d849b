// Downloads: what the table shows, people's corrections, and policy briefs.

import { download } from "./api.js";
import { dialog, h } from "./dom.js";

const tables = [["xlsx", "Excel workbook"], ["csv", "CSV table"], ["html", "Web report with graphs"], ["ris", "RIS, for Zotero or EndNote"], ["jsonl", "JSON Lines"]];
const corrections = [["brat", "brat files, zipped"], ["sciark", "SciARK JSON"]];
const briefs = [["html", "Printable web page"], ["docx", "Word document"]];

const group = (legend, purpose, formats, first = false) =>
  h("fieldset", {}, h("legend", {}, legend), formats.map(([format, label], i) =>
    h("label.check", {}, h("input", { type: "radio", name: "choice", value: `${purpose} ${format}`, checked: first && i === 0 }), label)));

function save(parameters, choice) {
  const [purpose, format] = choice.split(" ");
  const request = new URLSearchParams(purpose === "corrections" ? { show: "all", checked: true } : parameters);
  if (purpose === "brief") request.set("brief", parameters.get("sdg"));
  request.set("format", format);
  return download(request);
}

export function askExport(parameters, count) {
  const target = parameters.get("sdg") ?? "";
  return dialog("Export", [
    group(`This search: ${count.toLowerCase()}`, "shown", tables, true),
    target.includes(".") && group(`Policy brief on target ${target}`, "brief", briefs),
    group("All reviewed abstracts, for argmine train", "corrections", corrections),
  ], { action: "Download", submit: ({ choice }) => save(parameters, choice) });
}

export function askBrief(target) {
  return dialog(`Policy brief on target ${target.id}`, group(target.title, "brief", briefs, true), {
    action: "Download",
    submit: ({ choice }) => save(new URLSearchParams({ sdg: target.id, show: "all" }), choice),
  });
}

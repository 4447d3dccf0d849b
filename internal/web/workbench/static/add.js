// The three ways to add abstracts, the saved searches, and the imports in hand.

import { api, get, topics, topicSelect } from "./api.js";
import { attempt, button, field, fill, h, plural, problem, select } from "./dom.js";
import { importList, startImport, watchImports } from "./imports.js";

const services = [["pubmed", "PubMed"], ["europepmc", "Europe PMC"], ["openalex", "OpenAlex"]];

export async function addPage({ signal }) {
  const [saved, waiting] = [h("div"), h("div")];
  async function refresh() {
    const [searches, library] = await Promise.all([get("searches"), get("library")]);
    fill(saved, savedSearches(searches, refresh));
    const idle = document.getElementById("activity").hidden;
    const mine = attempt(async () => {
      await startImport("imports", {});
      fill(waiting);
    });
    fill(waiting, idle && library.unmined > 0 && h("p.notice", {}, `Not yet mined: ${plural(library.unmined, "abstract")}. `, button("Mine now", mine, { class: "link" })));
  }
  const [{ goals }] = await Promise.all([topics(), watchImports().then(refresh)]);
  addEventListener("imported", attempt(refresh), { signal });
  return {
    title: "Add abstracts",
    content: [h("h1", {}, "Add abstracts"), h("p.lead", {}, "Each is mined once, on this machine. Duplicates are merged, and a merge can be undone."),
      h("div.ways", {}, pasteForm(), filesForm(signal), searchForm(goals)),
      h("div.panes", {}, h("section.card", { id: "imports" }, h("h2", {}, "Imports"), waiting, importList(signal)), h("section.card", {}, h("h2", {}, "Saved searches"), saved))],
  };
}

/** Makes a card whose submit gets its values and a signal. While it runs, it can be cancelled. */
function card(id, title, body, action, submit) {
  const failure = h("div");
  const send = action && h("button.primary", {}, action);
  const busy = h("div.busy");
  async function run(values) {
    const stop = new AbortController();
    if (send) send.disabled = true;
    fill(failure);
    fill(busy, h("progress", { "aria-label": "Sending" }), button("Cancel", () => stop.abort()));
    try {
      await submit(values, stop.signal);
      document.getElementById("imports")?.scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!stop.signal.aborted) fill(failure, problem(error));
    }
    if (send) send.disabled = false;
    fill(busy);
  }
  const onsubmit = (event) => {
    event.preventDefault();
    run(Object.fromEntries(new FormData(form)));
  };
  const form = h("form.card", { id, onsubmit }, h("h2", {}, title), body, failure, h("div.actions", {}, send, busy));
  return { form, run };
}

function pasteForm() {
  return card("paste", "Paste an abstract", [
    field("Title (optional)", h("input", { name: "title" })),
    field("Abstract", h("textarea", { name: "text", rows: 7, required: true })),
  ], "Find its argument", async (values, signal) => {
    location.hash = `#/record/${(await api("POST", "records", values, signal)).record}`;
  }).form;
}

function filesForm(pageSignal) {
  const input = h("input.unseen", { type: "file", multiple: true, onchange: () => send(input.files) });
  const zone = h("label.drop", {}, input, h("strong", {}, "Drop files here"), h("span.button", {}, "Choose files"),
    h("small", {}, "RIS, PubMed, Web of Science, BibTeX, EndNote XML, CSV, Excel, JSON, JATS, PDF or text, also zipped"));
  const column = h("input", { placeholder: "Found by itself" });
  const { form, run } = card("files", "Import files", [zone, field("Column with the abstracts, in a table", column)], null, (files, signal) => {
    const body = new FormData();
    for (const file of files) body.append("file", file);
    return startImport(`imports/files?${new URLSearchParams({ abstract_column: column.value.trim() })}`, body, signal);
  });
  function send(files) {
    if (files.length > 0) run([...files]);
    input.value = "";
  }
  // The whole page takes a drop, so that a near miss does not open the file in the browser.
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") send(event.dataTransfer.files);
    }, { signal: pageSignal });
  }
  return form;
}

const isIdentifier = (word) => /^(pmid:?)?\d{1,9}$|^pmid:?$|^doi:?$|10\.\d{4,}\/|pubmed\.ncbi/i.test(word);

function searchForm(goals) {
  return card("literature", "Search the literature", [
    field("Query, or a list of PMIDs and DOIs", h("textarea", { name: "query", rows: 3, placeholder: "ramipril AND mortality" })),
    field("SDG target (optional)", topicSelect(goals, "None")),
    h("div.pair", {}, field("Service", select("service", services, "pubmed")), field("Most records", h("input", { name: "limit", type: "number", min: 1, value: 1000, placeholder: "All" }))),
  ], "Search and add", ({ query, sdg, service, limit }, signal) => {
    const words = query.split(/[\s,;]+/).filter(Boolean);
    if (words.length === 0 && !sdg) throw new Error("Give a query, identifiers or an SDG target.");
    const isList = words.length > 0 && words.every(isIdentifier);
    return startImport("imports", isList ? { ids: query } : { query: query.trim(), sdg, service, limit: Number(limit) }, signal);
  }).form;
}

function savedSearches(searches, refresh) {
  if (searches.length === 0) return h("p.none", {}, "Each search is saved here, to be run again for what is new.");
  return h("ul.list.saved", {}, searches.map(({ id, label, service, ran }) => h("li", {},
    h("div", {}, label, h("small", {}, `${new Map(services).get(service)} · ${ran ? `complete up to ${new Date(ran).toLocaleDateString(undefined, { dateStyle: "medium" })}` : "not fetched in full"}`)),
    button("Get new", attempt(() => startImport("imports", { saved: id }))),
    button("Forget", attempt(() => api("DELETE", `searches/${id}`).then(refresh))))));
}

// The question and the filters, whose names are the parameters of GET /v1/search.

import { api, get, topicSelect } from "./api.js";
import { attempt, button, dialog, field, fill, h, select } from "./dom.js";

/** onchange gets the new parameters. */
export function searchForm(parameters, library, goals, onchange) {
  const value = (name) => parameters.get(name) ?? "";
  const choice = (label, name, options) => field(label, select(name, options, value(name)));
  const own = columnFilter(library.columns, value("where"));

  function changed() {
    const values = [...new FormData(form)].filter(([name, v]) => v.trim() !== "" && !name.startsWith("column"));
    onchange(new URLSearchParams([...values, ...own.parameters()]));
  }

  const form = h("form.search", { role: "search", onsubmit: (event) => { event.preventDefault(); changed(); } },
    h("div.ask", {},
      h("input", { type: "search", name: "q", value: value("q"), "aria-label": "Question", placeholder: "Ask about a treatment, an outcome or a topic", onsearch: (event) => event.target.value === "" && changed() }),
      h("button.primary", {}, "Search")),
    h("p.hint", {}, "All words must match, in any form. Join alternatives with ", h("code", {}, "or"), "; also ", h("code", {}, '"a phrase"'), ", ", h("code", {}, "prefix*"), " and ", h("code", {}, "NOT"), ". ",
      button("Edit synonyms", attempt(async () => (await askSynonyms()) && changed()), { class: "link" })),
    h("details.filters", { open: matchMedia("(min-width: 48rem)").matches, onchange: changed }, h("summary", {}, "Filters"),
      h("div", {},
        choice("Show", "show", [["", "All findings"], ["claims", "Claims"], ["main", "Main claims"], ["all", "All records"]]),
        field("SDG", topicSelect(goals, "Any goal or target", value("sdg"))),
        field("Year", h("input", { name: "year", value: value("year"), placeholder: "2010-2020", size: 9 })),
        choice("Score", "min_score", [["", "Any"], ...["0.5", "0.7", "0.9"].map((p) => [p, `${p} or more`])]),
        choice("Attacked", "attacked", [["", "Either"], ["yes", "Yes"], ["no", "No"]]),
        choice("Review", "review", [["", "Not rejected"], ["unreviewed", "Unreviewed"], ["accepted,corrected", "Checked"], ["accepted", "Accepted"], ["corrected", "Corrected"], ["rejected", "Rejected"]]),
        own.fields,
        choice("Order", "sort", [["", "Best first"], ["newest", "Newest"], ["oldest", "Oldest"], ["added", "Last added"]]))));
  return form;
}

/** The filter on one of the user's own columns, whose values are offered if they are few. */
function columnFilter(columns, condition) {
  const [, initialName = "", initialValue = ""] = /^([^=]*)=(.*)$/.exec(condition) ?? [];
  const name = select("column", [["", "None"], ...columns.map((c) => [c.name, c.name])], initialName);
  const holder = h("label.field");
  let control;
  function offer(chosen) {
    const values = columns.find((c) => c.name === name.value)?.values ?? [];
    control = values.length > 0 ? select("column_value", [["", "Anything"], ...values.map((v) => [v, v])], chosen) : h("input", { name: "column_value", value: chosen, size: 9 });
    fill(holder, h("span", {}, "is"), control).hidden = name.value === "";
  }
  name.addEventListener("change", () => offer(""));
  offer(initialValue);
  return {
    fields: columns.length > 0 && [field("Your column", name), holder],
    parameters: () => (name.value && control.value ? [["where", `${name.value}=${control.value}`]] : []),
  };
}

async function askSynonyms() {
  const { text } = await get("synonyms");
  const area = h("textarea", { name: "text", rows: 8, placeholder: "death, mortality, survival\nheart attack, myocardial infarction" }, text);
  return dialog("Synonyms", field("One group a line, with commas", area, "A search for any member of a group finds them all. They are stored in the library."), {
    action: "Save",
    submit: (values) => api("PUT", "synonyms", values),
  });
}

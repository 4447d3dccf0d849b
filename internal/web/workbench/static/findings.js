// The evidence table: a question, filters, and the rows that match.

import { api, get, topics } from "./api.js";
import { attempt, button, empty, fill, h, kindBadge, number, plural, problem, scoreText, supportNote, verdictBadge } from "./dom.js";
import { askExport } from "./export.js";
import { searchForm } from "./filters.js";
import { trail } from "./session.js";

const pageSize = 25;
const largestPage = 200;

export async function findingsPage({ parameters, signal }) {
  const [library, { goals, titles }] = await Promise.all([get("library"), topics()]);
  if (library.records === 0) {
    addEventListener("imported", () => dispatchEvent(new Event("hashchange")), { signal });
    const start = h("a.button.primary", { href: "#/add" }, "Add abstracts");
    return { title: "Findings", content: empty("Your library is empty", "Paste an abstract, drop in an export from a reference manager, or search PubMed. argmine finds the claims in each, and the evidence for and against them.", start) };
  }
  const results = h("section.results", { "aria-label": "Evidence table" });
  let running = new AbortController();

  async function search(wanted = pageSize) {
    running.abort();
    const mine = (running = new AbortController()).signal;
    const asked = parameters;
    const fetchPage = (offset, limit) => api("GET", `search?${asked}&offset=${offset}&limit=${limit}`, undefined, mine);
    results.ariaBusy = "true";
    try {
      fill(results, table(await fetchPage(0, wanted), fetchPage));
    } catch (error) {
      if (mine.aborted) return;
      fill(results, problem(error));
    }
    results.ariaBusy = "false";
  }

  function table(answer, fetchPage) {
    const address = `#/findings?${parameters}`;
    Object.assign(trail, { address, records: [], shown: 0 });
    if (answer.total === 0) return nothingFound(parameters, library);
    const body = h("tbody");
    const more = button("Show more", attempt(async () => {
      more.disabled = true;
      try {
        append(await fetchPage(body.children.length, pageSize));
      } finally {
        more.disabled = false;
      }
    }));
    function append(page) {
      body.append(...page.hits.map((hit) => row(hit, titles)));
      trail.records = [...new Set([...trail.records, ...page.hits.map((hit) => hit.record)])];
      trail.shown = body.children.length;
      more.hidden = !page.more && trail.shown >= page.total;
    }
    append(answer);
    const count = `${answer.more ? "More than " : ""}${plural(answer.total, { all: "row", claims: "claim", main: "main claim" }[parameters.get("show")] ?? "finding")}`;
    return [
      h("div.summary", {},
        h("p", { role: "status" }, h("strong", {}, count), answer.understood ? [" for ", h("code", {}, answer.understood)] : ` in a library of ${plural(library.records, "record")}`),
        button("Export…", () => askExport(parameters, count), { id: "export" })),
      answer.relaxed && h("p.notice", {}, "Nothing has every part of your question. Each of these lacks one."),
      h("table.findings", {}, h("thead", {}, h("tr", {}, ["Finding", "Evidence", "Source"].map((name) => h("th", { scope: "col" }, name)))), body),
      h("div.more", {}, more), h("p.footnote", {}, supportNote),
    ];
  }

  const form = searchForm(parameters, library, goals, (changed) => {
    parameters = changed;
    history.replaceState(null, "", `#/findings?${parameters}`);
    search();
  });
  // Coming back from an abstract leads to the same place in the table.
  const scroll = trail.address === `#/findings?${parameters}` ? trail.scroll : 0;
  await search(scroll ? Math.min(Math.max(trail.shown, pageSize), largestPage) : pageSize);
  signal.addEventListener("abort", () => {
    running.abort();
    trail.scroll = scrollY;
  });
  addEventListener("imported", () => scrollY === 0 && search(), { signal });
  const waiting = library.unmined > 0 && h("p.notice", {}, `Not yet mined: ${plural(library.unmined, "abstract")}. `, h("a", { href: "#/add" }, "See the imports"));
  return { title: "Findings", content: [h("h1.unseen", {}, "Findings"), form, waiting, results], shown: () => scrollTo(0, scroll) };
}

function nothingFound(parameters, library) {
  const everything = new URLSearchParams(parameters);
  everything.set("show", "all");
  return empty("Nothing matches", `Try fewer words or filters, or join alternatives with “or”. Records in the library: ${number(library.records)}.`,
    parameters.get("show") !== "all" && h("a.button", { href: `#/findings?${everything}` }, "Include records with no finding"),
    parameters.size > 0 && h("a.button", { href: "#/findings" }, "Clear the search"));
}

/** A text with the question's matches marked. Offsets are code points. */
function marked({ text, matches }) {
  const points = [...text];
  let done = 0;
  const parts = matches.flatMap(([start, end]) => {
    const before = points.slice(done, start).join("");
    done = end;
    return [before, h("mark", {}, points.slice(start, end).join(""))];
  });
  return [...parts, points.slice(done).join("")];
}

function row(hit, titles) {
  const { finding } = hit;
  const href = `#/record/${hit.record}${finding ? `?at=${finding.start}` : ""}`;
  return h("tr", {},
    h("td", {}, finding
      ? [h(`a.quote.${finding.review}`, { href }, marked(finding)), h("p.tags", {}, kindBadge(finding.kind), scoreText(finding.score), finding.review !== "unreviewed" && verdictBadge(finding))]
      : h("a.quote.none", { href }, hit.reason)),
    h("td", {}, finding && evidenceList(hit)),
    h("td.source", {}, h("a", { href }, marked(hit.title)),
      h("p", {}, [hit.citation, hit.journal].filter(Boolean).join(" · ")),
      h("p.tags", {}, hit.flags?.map((flag) => h("span.flag", {}, flag)),
        hit.sdg?.map(({ target }) => h("a.chip", { href: `#/findings?sdg=${target}`, title: titles.get(target) }, `SDG ${target}`)))));
}

/** Attacks and matches come first, so that the fold never hides why a row is there. */
function evidenceList({ finding, evidence }) {
  if (evidence.length === 0) return h("p.none", {}, finding.kind === "evidence" ? "Linked to no claim" : "No evidence linked");
  const weight = (e) => 2 * (e.relation === "attack") + (e.matches.length > 0);
  const items = evidence.toSorted((a, b) => weight(b) - weight(a)).map((e) =>
    h(`li.${e.relation}`, {}, h("b", {}, (e.relation === "attack" ? "Attacks" : "Supports") + (e.target === finding.label ? "" : " its evidence")), " ", marked(e)));
  const shown = 2;
  return [h("ul.evidence-list", {}, items.slice(0, shown)),
    items.length > shown && h("details", {}, h("summary", {}, `${items.length - shown} more`), h("ul.evidence-list", {}, items.slice(shown)))];
}

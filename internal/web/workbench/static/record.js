// One record: its abstract beside its graph, and the tools to correct them.

import { abstractPane, graphPane } from "./abstract.js";
import { api, get, topics } from "./api.js";
import { commandButton, listenForKeys, showKeys } from "./commands.js";
import { attempt, button, dialog, fill, h, kindBadge, plural, scoreText, supportNote, verdictBadge } from "./dom.js";
import { Editor, onlyMine } from "./editor.js";
import { watchImports } from "./imports.js";
import { reviewer, trail } from "./session.js";

export async function recordPage({ id, parameters, signal }) {
  const [view, { titles }] = await Promise.all([get(`records/${encodeURIComponent(id)}${onlyMine()}`), topics()]);
  const editor = new Editor(view, update);
  const [abstract, graph] = [abstractPane(editor, signal), graphPane(editor)];
  const [tools, history] = [h("section.tools", { "aria-label": "Review" }), h("section.card")];

  function update(changed) {
    const focused = tools.contains(document.activeElement) && document.activeElement.dataset.command;
    fill(tools, toolbar(editor));
    if (focused) tools.querySelector(`[data-command=${focused}]`)?.focus();
    abstract.update();
    graph.update(changed);
    if (changed) fill(history, steps(editor));
    document.documentElement.style.setProperty("--tools", `${tools.offsetHeight}px`);
    for (const pane of [graph, abstract]) pane.element.querySelector(".selected, .chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  const place = trail.records.indexOf(view.record);
  const neighbour = (step) => place >= 0 && trail.records[place + step] && `#/record/${trail.records[place + step]}`;
  const go = (step) => neighbour(step) && (location.hash = neighbour(step));
  const keys = new Map([["n", ["Open the next record", () => go(1)]], ["p", ["Open the previous record", () => go(-1)]], ["?", ["Show these keys", () => showKeys(keys)]]]);
  listenForKeys(editor, keys, signal);

  const content = [
    h("nav.crumbs", { "aria-label": "Records" }, h("a", { href: trail.address }, "← Findings"),
      neighbour(-1) && h("a", { href: neighbour(-1) }, "Previous"), neighbour(1) && h("a", { href: neighbour(1) }, "Next"),
      button("Keys", () => showKeys(keys), { class: "link keyboard" })),
    citation(view, titles),
    editor.points.length === 0 ? h("p.notice", {}, "This record came with no abstract. Add an export that has it, and the two will be merged.") : [tools,
      h("div.panes", {},
        h("section.card", {}, h("header", {}, h("h2", {}, "Abstract"), h("p.tags", {}, ["main claim", "claim", "evidence"].map(kindBadge))), abstract.element),
        h("section.card", {}, h("header", {}, h("h2", {}, "Argument"), h("p.tags", {}, h("span.arrow.support", {}, "Supports"), h("span.arrow.attack", {}, "Attacks"))), graph.element, h("p.footnote", {}, supportNote)))],
    h("div.panes", {}, editor.points.length > 0 && history, sources(view)),
  ];
  const at = Number(parameters.get("at") ?? -1);
  editor.selected = editor.findings.find((f) => f.start === at) ?? null;
  return { title: view.heading, content, shown: () => update(true) };
}

function citation({ heading, citation: authors, document: doc, doi_link: doi, pubmed_link: pubmed, warnings }, titles) {
  const outside = (href, label) => href && h("a", { href, target: "_blank", rel: "noopener noreferrer" }, label);
  return h("header.citation", {}, h("h1", {}, doc.title || (doc.source?.file === "pasted" ? "Pasted abstract" : heading)),
    h("p.tags", {}, warnings.map((warning) => h("span.flag", {}, warning)),
      (authors || doc.journal) && h("span", {}, [authors, doc.journal].filter(Boolean).join(" · ")), outside(doi, `doi:${doc.doi}`), outside(pubmed, `PMID ${doc.pmid}`),
      doc.sdg?.map(({ target, terms = [] }) =>
        h("a.chip", { href: `#/findings?sdg=${target}`, title: `Matched: ${terms.join(", ")}` }, `SDG ${target} ${titles.get(target) ?? ""}`))));
}

function toolbar(editor) {
  const group = (label, ...names) => h("div.group", { role: "group", "aria-label": label }, names.map((name) => commandButton(name, editor)));
  return [
    h("div.buttons", {}, group("Verdict", "accept", "reject"), group("Label", "main", "claim", "evidence"), group("Link", "support", "attack"),
      h("div.edges", {}, "Start", group("Start of the span", "startLeft", "startRight"), "End", group("End of the span", "endLeft", "endRight")),
      group("History", "undo", "redo"), group("Whole abstract", "acceptRest")),
    h("div.status.tags", { role: "status" }, status(editor)),
  ];
}

function status(editor) {
  const { finding, linking, movable } = editor;
  if (linking) {
    const wanted = linking.relation ? `what ${linking.source.label} ${linking.relation}s` : `what to unlink from ${linking.source.label}`;
    return [h("strong.prompt", {}, `Choose ${wanted}`), h("span", {}, "Click it, or use J, K and Enter."), commandButton("cancel", editor)];
  }
  if (finding) return [h("strong", {}, finding.label), kindBadge(finding.kind), scoreText(finding.score), verdictBadge(finding), editor.linksOf(finding).map((link) => linkChip(editor, link))];
  if (editor.selected) return [h("strong", {}, "Selected text"), h("span", {}, movable ? `It overlaps ${movable.label}.` : "Label it to make it a finding."), movable && commandButton("move", editor)];
  const left = editor.findings.filter((f) => f.review === "unreviewed").length;
  return h("span", {}, left > 0 ? `${plural(left, "finding")} to review. ` : "", "Click a finding to check it, or select words to add one.");
}

function linkChip(editor, link) {
  const words = `${link.from.label} ${link.type}s ${link.to.label}`;
  return h(`span.link-chip.${link.type}`, {}, words, scoreText(link.score),
    button("✕", () => editor.run(() => editor.unlink(link)), { "aria-label": `Remove the link: ${words}`, title: "Remove this link (X)" }));
}

function steps(editor) {
  const quote = ({ start, end }) => `“${editor.points.slice(start, Math.min(end, start + 48)).join("")}${end - start > 48 ? "…" : ""}”`;
  function describe(edits) {
    if (edits.length !== 1) return edits.length === 0 ? "confirmed the abstract as it is" : `checked ${plural(edits.length, "finding")}`;
    const [{ action, span, to, relation }] = edits;
    return {
      accept: () => `accepted ${quote(span)}`,
      reject: () => `rejected ${quote(span)}`,
      label: () => `labelled ${quote(span)} as ${span.main ? "main claim" : span.type}`,
      move: () => `adjusted the span to ${quote(to)}`,
      link: () => `said that ${quote(span)} ${relation}s ${quote(to)}`,
      unlink: () => `unlinked ${quote(span)} from ${quote(to)}`,
    }[action]();
  }
  return [h("h2", {}, "Corrections"), editor.view.steps.length === 0 ? h("p.none", {}, "Nobody has reviewed this abstract yet.") :
    h("ol.list", {}, editor.view.steps.toReversed().map((step) => h("li", {},
      h("div", {}, h("strong", {}, step.reviewer), ` ${describe(step.edits)}`, h("small", {}, new Date(step.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }))),
      step.reviewer === reviewer() && button("Undo", () => editor.run(() => editor.undo(step))))))];
}

function sources(view) {
  const unmerge = (entry) => attempt(async () => {
    location.hash = `#/record/${(await api("POST", `entries/${entry.id}/unmerge`)).record}`;
    watchImports();
  });
  const remove = () => dialog("Remove this record?", h("p", {}, "Its corrections are kept, and return if it is added again."), {
    action: "Remove",
    async submit() {
      await api("DELETE", `records/${view.record}`);
      location.hash = trail.address;
    },
  });
  const { model, meta = {}, sdg = [] } = view.document;
  const facts = [...(model ? [["Model", model]] : []), ...sdg.map((tag) => [`SDG ${tag.target} matched`, (tag.terms ?? []).join(", ")]), ...Object.entries(meta).filter(([, value]) => value !== "")];
  return h("section.card", {}, h("header", {}, h("h2", {}, "Source"), button("Remove record…", remove, { class: "link" })),
    h("ul.list", {}, view.entries.map((entry) => h("li", {},
      h("div", {}, entry.source, entry.reason && h("small", {}, `Merged (${entry.reason}): ${entry.title}`)), entry.reason && button("Undo merge", unmerge(entry))))),
    h("dl.facts", {}, facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, typeof value === "string" ? value : JSON.stringify(value))])));
}

// Claims by goal, target and year. Every mark is a link to its claims.

import { get, topics } from "./api.js";
import { button, empty, h, number, plural } from "./dom.js";
import { askBrief } from "./export.js";

export async function overviewPage() {
  const [tallies, library, { goals }] = await Promise.all([get("overview"), get("library"), topics()]);
  if (library.claims === 0) {
    return { title: "Overview", content: empty("No claims to count yet", "Once the library has claims, this page shows them by SDG goal, target and year.", h("a.button.primary", { href: "#/add" }, "Add abstracts")) };
  }
  const byTopic = Map.groupBy(tallies.filter((t) => t.claims > 0), (t) => t.topic);
  const claims = (topic, period) => (byTopic.get(topic) ?? []).reduce((sum, t) => sum + (!period || (period.from <= t.year && t.year <= period.to) ? t.claims : 0), 0);
  const years = byTopic.get("").map((t) => t.year);
  const covered = goals.filter((goal) => claims(goal.id) > 0);
  const figures = [[library.records, "records"], [library.claims, "claims"], [library.reviewed, "records reviewed"],
    [covered.flatMap((goal) => goal.targets).filter((t) => claims(t.id) > 0).length, "SDG targets with claims"]];
  return {
    title: "Overview",
    content: [h("h1", {}, "Overview"), h("p.lead", {}, "Choose any bar or cell to see its claims."),
      h("div.figures", {}, figures.map(([n, label]) => h("p.card", {}, h("strong", {}, number(n)), label))),
      h("section.card", {}, h("h2", {}, "Claims by year"), yearChart(periods(years, 40), claims)),
      h("section.card", {}, h("h2", {}, "Claims by goal and target"),
        covered.length === 0 ? h("p.none", {}, "No record matches an SDG target.") : goalTable(covered, periods(years, 10), claims),
        h("p.footnote", {}, "Targets are matched by keyterms in the title, abstract and keywords. A claim counts under each target of its record."))],
  };
}

/** Cuts the years into at most so many periods of a round length, and one for records with no year. */
function periods(years, most) {
  const known = years.filter((year) => year > 0);
  const [first, last] = [Math.min(...known), Math.max(...known)];
  const list = [];
  const length = [1, 2, 5, 10, 20, 50, 100, 1000].find((n) => Math.floor(last / n) - Math.floor(first / n) < most);
  for (let from = first - (first % length); from <= last; from += length) {
    const to = from + length - 1;
    list.push({ from: Math.max(from, 1), to, label: length === 1 ? `${from}` : `${from}–${String(to).slice(-2)}`, year: length === 1 ? `${from}` : `${from}-${to}` });
  }
  return years.includes(0) ? [...list, { from: 0, to: 0, label: "No year", year: "none" }] : list;
}

const address = (sdg, period) => `#/findings?${new URLSearchParams({ show: "claims", ...(sdg && { sdg }), ...(period && { year: period.year }) })}`;

function yearChart(list, claims) {
  const counts = list.map((period) => claims("", period));
  const most = Math.max(...counts);
  return h("div.scroll", {}, h("div.years", {}, list.map((period, i) => {
    const label = `${period.label}: ${plural(counts[i], "claim")}`;
    return h("a", { href: counts[i] > 0 && address("", period), title: label, "aria-label": label },
      h("small", {}, counts[i] > 0 && number(counts[i])), h("span", { style: { "--share": counts[i] / most } }), h("small", {}, period.label));
  })));
}

function goalTable(goals, list, claims) {
  const longest = Math.max(...goals.map((goal) => claims(goal.id)));
  const darkest = Math.max(...goals.flatMap((goal) => list.map((period) => claims(goal.id, period))));
  function cells(topic) {
    const total = claims(topic.id);
    return [
      h("td.total", {}, h("a", { href: address(topic.id), "aria-label": `${topic.id}: ${plural(total, "claim")}` }, h("span", { style: { "--share": total / longest } }), number(total))),
      list.map((period) => {
        const n = claims(topic.id, period);
        const shade = Math.ceil(4 * Math.sqrt(n / darkest));
        return h("td.heat", {}, n > 0 && h(`a.shade${shade}`, { href: address(topic.id, period), "aria-label": `${topic.id}, ${period.label}: ${plural(n, "claim")}` }, number(n)));
      }),
    ];
  }
  const groups = goals.map((goal) => {
    const open = goals.length <= 4 || claims(goal.id) === longest;
    const rows = goal.targets.filter((target) => claims(target.id) > 0).map((target) =>
      h("tr.target", { hidden: !open }, h("th", { scope: "row" }, h("b", {}, target.id), target.title), cells(target),
        h("td", {}, button("Brief", () => askBrief(target), { class: "link", "aria-label": `Policy brief on target ${target.id}` }))));
    const toggle = button([h("b", {}, goal.id), goal.title], () => {
      for (const row of rows) row.hidden = !row.hidden;
      toggle.ariaExpanded = String(!rows[0].hidden);
    }, { "aria-expanded": String(open) });
    return h("tbody", {}, h("tr.goal", {}, h("th", { scope: "row" }, toggle), cells(goal), h("td")), rows);
  });
  return h("div.scroll", {}, h("table.goals", {},
    h("thead", {}, h("tr", {}, ["Goal and target", "Claims", ...list.map((period) => period.label), ""].map((name) => h("th", { scope: "col" }, name)))), groups));
}

// Shows the page that the address names, as in #/record/12?at=340.

import { addPage } from "./add.js";
import { button, empty, fill, h } from "./dom.js";
import { findingsPage } from "./findings.js";
import { watchImports } from "./imports.js";
import { overviewPage } from "./overview.js";
import { recordPage } from "./record.js";
import { askReviewer, showReviewer } from "./session.js";

// A page is an async function of {id, parameters, signal} that gives {title, content, shown}.
// The signal aborts when the page is left, and shown is called once it is on the screen.
const pages = new Map(Object.entries({ findings: findingsPage, record: recordPage, overview: overviewPage, add: addPage }));

let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id] = (path || "findings").split("/");
  let page;
  try {
    if (!pages.has(name)) throw new Error("There is no such page.");
    page = await pages.get(name)({ id, parameters: new URLSearchParams(query), signal });
  } catch (error) {
    const actions = [button("Try again", route, { class: "primary" }), h("a.button", { href: "#/findings" }, "Go to the findings")];
    page = { title: "Error", content: empty("This page could not be shown", error.message, actions) };
  }
  if (signal.aborted) return;
  for (const link of document.querySelectorAll("nav a[data-page]")) {
    link.ariaCurrent = link.dataset.page === (name === "record" ? "findings" : name) ? "page" : null;
  }
  document.title = `${page.title} · argmine`;
  const main = fill(document.getElementById("page"), page.content);
  main.dataset.page = name;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  page.shown?.();
}

addEventListener("hashchange", route);
document.getElementById("reviewer").addEventListener("click", async () => {
  if ((await askReviewer()) && location.hash.startsWith("#/record")) route();
});
showReviewer();
watchImports();
route();

// Follows the server's imports. It sends "imports" with their states, and "imported" when one ends.

import { api, get } from "./api.js";
import { attempt, button, capital, fill, h, number, plural } from "./dom.js";

const isActive = ({ state }) => state === "waiting" || state === "running";

let timer;
let active = new Set();
export let imports = [];

export async function watchImports() {
  clearTimeout(timer);
  try {
    imports = await get("imports");
  } catch {
    if (active.size > 0) timer = setTimeout(watchImports, 3000); // the pages show what is wrong
    return;
  }
  const ended = imports.some((i) => active.has(i.id) && !isActive(i));
  active = new Set(imports.filter(isActive).map((i) => i.id));
  const running = imports.find((i) => i.state === "running");
  fill(document.getElementById("activity"), running && [bar(running.progress), h("span", {}, stage(running.progress))]).hidden = !running;
  dispatchEvent(new Event("imports"));
  if (ended) dispatchEvent(new Event("imported"));
  clearTimeout(timer);
  if (active.size > 0) timer = setTimeout(watchImports, 400);
}

/** Starts an import with POST, and follows it. */
export async function startImport(path, body, signal) {
  active.add((await api("POST", path, body, signal)).id);
  await watchImports();
}

const bar = ({ stage: name, share }) => h("progress", { max: 1, value: name && share >= 0 ? share : null, "aria-label": "Progress" });

const stage = ({ stage: name, done, total }) => (name ? `${capital(name)} ${total ? `${number(done)} of ${number(total)}` : plural(done, "record")}` : "Starting");

/** Makes a list of imports that is updated in place, so that a click is not lost to a redraw. */
export function importList(signal) {
  const list = h("ul.list.imports");
  const none = h("p.none", {}, "Nothing has been imported since the workbench started.");
  const items = new Map();
  function update() {
    for (const state of imports.toReversed()) {
      if (!items.has(state.id)) {
        items.set(state.id, importItem(state));
        list.prepend(items.get(state.id).element);
      }
      items.get(state.id).update(state);
    }
    none.hidden = items.size > 0;
  }
  addEventListener("imports", update, { signal });
  update();
  return [none, list];
}

function importItem({ id, label }) {
  const [badge, line, messages] = [h("span"), h("div"), h("ul.messages")];
  const notes = h("details", {}, h("summary"), messages);
  const cancel = button("Cancel", attempt(async () => {
    await api("DELETE", `imports/${id}`);
    await watchImports();
  }));
  const element = h("li", {}, h("div", {}, h("p.tags", {}, h("strong", {}, label), badge), line, notes), cancel);
  function update(now) {
    element.dataset.state = now.state;
    fill(badge, capital(now.state)).className = `verdict ${{ done: "accepted", failed: "rejected" }[now.state] ?? ""}`;
    cancel.hidden = !isActive(now);
    fill(line, now.state === "running" ? [bar(now.progress), h("small", {}, stage(now.progress))] : [
      now.error && h("p.notice.error", {}, capital(now.error)),
      now.summary && h("small", {}, `${now.summary} `, now.report.read + now.report.mined > 0 && h("a", { href: "#/findings?sort=added" }, "See the findings"))]);
    if (messages.children.length !== now.messages.length || now.omitted > 0) {
      fill(messages, now.messages.map((message) => h("li", {}, message)), now.omitted > 0 && h("li", {}, `and ${number(now.omitted)} more`));
      notes.open ||= now.report.failed > 0;
    }
    notes.firstChild.textContent = plural(now.messages.length + now.omitted, "note");
    notes.hidden = now.messages.length === 0;
  }
  return { element, update };
}

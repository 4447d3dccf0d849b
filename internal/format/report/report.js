"use strict";
// Only a page of records is laid out at a time, which keeps thousands quick.
// Without scripts, the file shows all of them.
document.documentElement.classList.add("paged");

document.addEventListener("DOMContentLoaded", () => {
  const pageSize = 50;
  const [form, query, scope, filter, count, more, empty] =
    ["search", "query", "scope", "filter", "count", "more", "empty"].map((id) => document.getElementById(id));
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ");
  const records = [...document.querySelectorAll("article")].map((element) => ({ element, texts: {} }));
  const parts = (record) => [...record.element.querySelectorAll(scope.value || ".text")];
  const textOf = (record) => (record.texts[scope.value] ??= fold(parts(record).map((part) => part.textContent).join(" ")));
  let terms = [];
  let matches = [];
  let shown = 0;

  function highlight(record, marks) {
    for (const part of parts(record)) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const node = walker.currentNode;
        const text = fold(node.data);
        if (text.length !== node.length) continue;
        for (const term of terms) {
          for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
            marks.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + term.length }));
          }
        }
      }
    }
  }

  function show(n) {
    const marks = CSS.highlights?.get("match");
    for (const record of matches.slice(shown, n)) {
      record.element.classList.add("shown");
      if (marks && terms.length > 0) highlight(record, marks);
    }
    shown = Math.max(shown, Math.min(n, matches.length));
    more.hidden = shown === matches.length;
  }

  function search() {
    terms = [...fold(query.value).matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map((m) => m[1] ?? m[0]);
    matches = records.filter((record) => {
      const match = record.element.dataset.marks.includes(filter.value) && terms.every((term) => textOf(record).includes(term));
      record.element.className = match ? "match" : "";
      return match;
    });
    CSS.highlights?.set("match", new Highlight());
    shown = 0;
    show(pageSize);
    count.value = `${matches.length.toLocaleString("en")} of ${records.length.toLocaleString("en")} records`;
    empty.hidden = matches.length > 0;
  }

  function pick(event) {
    const picked = event.target.closest("[data-ref]");
    if (!picked) return;
    for (const other of document.querySelectorAll(".picked")) other.classList.remove("picked");
    for (const twin of picked.closest("article").querySelectorAll(`[data-ref="${picked.dataset.ref}"]`)) {
      twin.classList.add("picked");
      if (twin !== picked && twin.localName === "mark") twin.scrollIntoView({ block: "nearest" });
    }
  }

  function follow() {
    const at = matches.findIndex((record) => "#" + record.element.id === location.hash);
    if (at < 0) return;
    show(at + 1);
    matches[at].element.scrollIntoView();
  }

  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      search();
      scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
    }, 120);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => show(shown + pageSize));
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && show(shown + pageSize), { rootMargin: "800px" }).observe(more);
  document.addEventListener("click", pick);
  document.addEventListener("focusin", pick);
  addEventListener("hashchange", follow);
  form.hidden = false;
  search();
  follow();
});

// The abstract with its findings marked, and its argument graph. Each shows the selection.

import { fill, h, kindClass } from "./dom.js";

/** The headings that are part of the text: what lies between one section and the next. */
function inlineHeadings({ points, view }) {
  const longest = 60;
  return (view.document.sections ?? [])
    .map((section, i, all) => ({ start: all[i - 1]?.end ?? 0, end: section.start }))
    .filter(({ start, end }) => end - start <= longest && points.slice(start, end).join("").trim() !== "");
}

/** Cuts the text at every edge of a finding, a heading or the selected text. Each piece knows its offset. */
function pieces(editor) {
  const { findings, points, view } = editor;
  const text = editor.finding ? null : editor.selected;
  const inline = inlineHeadings(editor);
  const spans = [...findings, ...view.headings, ...inline, ...(text ? [text] : [])];
  const edges = [...new Set([0, points.length, ...spans.flatMap((s) => [s.start, s.end])])].sort((a, b) => a - b);
  return edges.slice(0, -1).flatMap((start, i) => {
    const covers = (s) => s && s.start <= start && start < s.end;
    const finding = findings.find((f) => f.label && covers(f)) ?? findings.find(covers);
    const tag = finding ? `mark.${kindClass(finding.kind)}.${finding.review}` : "span";
    const piece = h(tag, { "data-start": start, "data-id": finding?.id, "data-label": finding?.start === start && finding.label }, points.slice(start, edges[i + 1]).join(""));
    piece.classList.toggle("selected", finding !== undefined && finding === editor.finding);
    piece.classList.toggle("heading", inline.some(covers) && !finding);
    piece.classList.toggle("chosen", Boolean(covers(text)));
    return [view.headings.filter((s) => s.start === start).map((s) => h("h3", {}, s.label)), piece];
  });
}

/** The offset, in code points, of a place in the page. A place outside the text gives its nearer end. */
function offsetOf(box, node, offset) {
  const before = new Range();
  before.setStart(box, 0);
  before.setEnd(node, offset);
  let points = 0;
  for (const piece of box.querySelectorAll("[data-start]")) {
    if (node === piece.firstChild) return Number(piece.dataset.start) + [...node.data.slice(0, offset)].length;
    if (before.comparePoint(piece, 1) === 0) points = Number(piece.dataset.start) + [...piece.textContent].length;
  }
  return points;
}

export function abstractPane(editor, signal) {
  const box = h("div.abstract", { lang: editor.view.warnings.length > 0 ? null : "en" });
  function takeSelection() {
    const selection = getSelection();
    if (selection.isCollapsed || !box.contains(selection.anchorNode)) return false;
    const range = selection.getRangeAt(0);
    const [start, end] = [offsetOf(box, range.startContainer, range.startOffset), offsetOf(box, range.endContainer, range.endOffset)];
    editor.run(() => editor.selectText(start, end));
    return true;
  }
  for (const type of ["mouseup", "touchend"]) {
    addEventListener(type, (event) => {
      if (event.button > 0 || takeSelection() || type === "touchend" || !box.contains(event.target)) return;
      const { id } = event.target.dataset;
      if (id) editor.run(() => editor.choose(editor.findings.find((f) => f.id === id)));
    }, { signal });
  }
  // Marking the selected text replaces the browser's own selection, so copying is done here.
  addEventListener("copy", (event) => {
    if (!getSelection().isCollapsed || !editor.selected || document.querySelector("dialog")) return;
    event.clipboardData.setData("text/plain", editor.points.slice(editor.selected.start, editor.selected.end).join(""));
    event.preventDefault();
  }, { signal });
  return { element: box, update: () => fill(box, pieces(editor)) };
}

export function graphPane(editor) {
  const box = h("div.graph");
  const findingOf = (node) => editor.findings.find((f) => f.label === node.dataset.ref);
  const pick = (event) => {
    const node = event.target.closest("[data-ref]");
    if (node && (event.type === "click" || event.key === " " || event.key === "Enter")) {
      event.preventDefault();
      event.stopPropagation();
      editor.run(() => editor.choose(findingOf(node)));
    }
  };
  box.addEventListener("click", pick);
  box.addEventListener("keydown", pick);

  function draw() {
    const { graph, reason } = editor.view;
    if (!graph) return fill(box, h("p.none", {}, `Nothing to draw: ${reason}.`, editor.points.length > 0 && " Select words in the abstract to label them."));
    // The server drew it, with every quote escaped.
    const svg = new DOMParser().parseFromString(graph, "text/html").querySelector("svg");
    svg.setAttribute("role", "group");
    svg.style.minWidth = `${0.8 * svg.getAttribute("width")}px`;
    svg.style.maxWidth = `${1.15 * svg.getAttribute("width")}px`;
    for (const node of svg.querySelectorAll("[data-ref]")) {
      const { label, kind, text, review } = findingOf(node);
      Object.entries({ tabindex: 0, role: "button", "aria-label": `${kind} ${label}: ${text}` }).forEach(([k, v]) => node.setAttribute(k, v));
      if (review !== "unreviewed") node.querySelector(".name").append(review === "accepted" ? " ✓" : " ✎");
    }
    return fill(box, svg);
  }

  function update(changed) {
    if (changed) draw();
    for (const node of box.querySelectorAll("[data-ref]")) node.classList.toggle("selected", node.dataset.ref === editor.finding?.label);
    if (box.contains(document.activeElement)) box.querySelector(".selected")?.focus({ preventScroll: true });
  }
  return { element: box, update };
}

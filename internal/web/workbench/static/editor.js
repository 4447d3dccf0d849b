// The state of a record under review, and everything that a reviewer can do to it.

import { api } from "./api.js";
import { toast } from "./dom.js";
import { askReviewer, independent, reviewer } from "./session.js";

export const onlyMine = () => (independent() ? `?only=${encodeURIComponent(reviewer())}` : "");

const spanOf = ({ start, end, type, main }) => ({ start, end, type, main: Boolean(main) });
const typeOf = (kind) => ({ type: kind === "evidence" ? "evidence" : "claim", main: kind === "main claim" });
const placeOf = (edit) => (edit?.action === "move" ? edit.to : edit?.span)?.start;
const isWordPoint = (point) => /[\p{L}\p{N}\p{M}]/u.test(point ?? "");
const isSpace = (point) => /\s/.test(point ?? "");

export class Editor {
  /** The selected finding, or a stretch of text as {start, end}, or null. */
  selected = null;
  /** While the other end of a link is being chosen: {source, relation}, with no relation to remove one. */
  linking = null;
  #undone = [];
  #pending = Promise.resolve();

  /** onchange is told whether the record changed, or only the selection. */
  constructor(view, onchange) {
    this.onchange = onchange;
    this.#load(view);
  }

  #load(view) {
    this.view = view;
    this.points = [...view.document.text];
    this.findings = [...(view.document.components ?? []), ...view.rejected]
      .map((c, i) => ({ ...c, ...view.verdicts[i], label: view.labels[c.id] ?? "", kind: c.main ? "main claim" : c.type }))
      .sort((a, b) => a.start - b.start);
    const byID = new Map(this.findings.filter((f) => f.label).map((f) => [f.id, f]));
    this.links = (view.document.relations ?? []).map((r) => ({ ...r, from: byID.get(r.source), to: byID.get(r.target) }));
  }

  get finding() { return this.selected?.id ? this.selected : null; }
  get live() { return this.finding?.review === "rejected" ? null : this.finding; }
  get ownStep() { return this.view.steps.findLast((step) => step.reviewer === reviewer()); }
  get canRedo() { return this.#undone.length > 0; }

  /** Runs actions one after another, so that quick keys each see the result of the last. */
  run(action) {
    this.#pending = this.#pending.then(action).catch((error) => toast(error.message, true));
  }

  select(target) {
    this.selected = target ?? null;
    this.onchange(false);
  }

  /** Selects a finding, or makes it the other end of the link in hand. */
  choose(finding) {
    this.select(finding);
    return this.finishLink();
  }

  /** Selects the next or the previous of some spans. */
  step(spans, direction) {
    const at = this.selected?.start ?? (direction > 0 ? -1 : Infinity);
    const next = direction > 0 ? spans.find((s) => s.start > at) ?? spans[0] : spans.findLast((s) => s.start < at) ?? spans.at(-1);
    if (next) this.select(next.id ? next : { start: next.start, end: next.end });
  }

  /** Selects a stretch of text, grown to whole words and trimmed of space. */
  selectText(start, end) {
    const { points } = this;
    while (start < end && isSpace(points[start])) start++;
    while (end > start && isSpace(points[end - 1])) end--;
    if (start === end) return;
    while (isWordPoint(points[start - 1]) && isWordPoint(points[start])) start--;
    while (isWordPoint(points[end - 1]) && isWordPoint(points[end])) end++;
    this.linking = null;
    this.select({ start, end });
  }

  cancel() {
    const source = this.linking?.source;
    this.linking = null;
    this.select(source);
  }

  #show(view, at) {
    this.#load(view);
    this.linking = null;
    this.selected = this.findings.find((f) => f.start <= at && at < f.end) ?? null;
    this.onchange(true);
  }

  async #save(edits, at = placeOf(edits[0]), redoing = false) {
    if (!reviewer() && !(await askReviewer())) return;
    const view = await api("POST", `records/${this.view.record}/steps${onlyMine()}`, { reviewer: reviewer(), edits });
    if (!redoing) this.#undone = [];
    this.#show(view, at);
  }

  accept() { return this.#save([{ action: "accept", span: spanOf(this.finding) }]); }
  reject() { return this.#save([{ action: "reject", span: spanOf(this.finding) }]); }
  label(kind) { return this.#save([{ action: "label", span: spanOf({ ...this.selected, ...typeOf(kind) }) }]); }

  acceptRest() {
    const rest = this.findings.filter((f) => f.review === "unreviewed");
    return this.#save(rest.map((f) => ({ action: "accept", span: spanOf(f) })), this.selected?.start ?? -1);
  }

  /** The one finding that the selected text overlaps, which could be moved to it. */
  get movable() {
    if (!this.selected || this.finding) return null;
    const overlapped = this.findings.filter((f) => f.label && f.start < this.selected.end && this.selected.start < f.end);
    return overlapped.length === 1 ? overlapped[0] : null;
  }

  #move(finding, start, end) {
    return this.#save([{ action: "move", span: spanOf(finding), to: spanOf({ ...finding, start, end }) }]);
  }

  moveToSelection() { return this.#move(this.movable, this.selected.start, this.selected.end); }

  /** Moves the "start" or the "end" of the selection by one word. */
  nudge(edge, direction) {
    const { points, finding } = this;
    const isEdge = edge === "start" ? (i) => !isSpace(points[i]) && (i === 0 || isSpace(points[i - 1])) : (i) => !isSpace(points[i - 1]) && (i === points.length || isSpace(points[i]));
    let at = this.selected[edge] + direction;
    while (at >= 0 && at <= points.length && !isEdge(at)) at += direction;
    const { start, end } = { ...this.selected, [edge]: at };
    if (start < 0 || end > points.length || start >= end) return undefined;
    if (!finding) return this.select({ start, end });
    const neighbour = this.findings.find((f) => f !== finding && f.label && f.start < end && start < f.end);
    if (neighbour) throw new Error(`That would run into ${neighbour.label}. Shorten or reject it first.`);
    return this.#move(finding, start, end);
  }

  linksOf(finding) { return this.links.filter((link) => link.from === finding || link.to === finding); }

  startLink(relation) {
    const links = this.linksOf(this.finding);
    if (!relation && links.length === 1) return this.unlink(links[0]);
    this.linking = { source: this.finding, relation };
    return this.onchange(false);
  }

  finishLink() {
    if (!this.linking || !this.live || this.live === this.linking.source) return undefined;
    const { source, relation } = this.linking;
    if (relation) return this.#save([{ action: "link", span: spanOf(source), to: spanOf(this.live), relation }]);
    const link = this.linksOf(source).find((l) => l.from === this.live || l.to === this.live);
    if (!link) throw new Error(`${source.label} and ${this.live.label} are not linked.`);
    return this.unlink(link, source);
  }

  unlink({ from, to }, keep = this.selected) {
    return this.#save([{ action: "unlink", span: spanOf(from), to: spanOf(to) }], keep?.start);
  }

  async undo(step = this.ownStep) {
    const view = await api("DELETE", `records/${this.view.record}/steps/${step.id}${onlyMine()}`);
    this.#undone.push(step.edits);
    this.#show(view, step.edits[0]?.span.start);
  }

  async redo() {
    await this.#save(this.#undone.at(-1), undefined, true);
    this.#undone.pop();
    this.onchange(false);
  }
}

// The reviewer's commands. The toolbar, the keyboard and the list of keys all come from this table.

import { button, dialog, h } from "./dom.js";

const finding = (e) => e.live && !e.linking;
const selection = (e) => e.selected && !e.linking;
const relabel = (key, label) => {
  const kind = label.toLowerCase();
  return { key, label, help: `Label as ${kind}`, when: (e) => selection(e) && e.live?.kind !== kind, pressed: (e) => e.live?.kind === kind, run: (e) => e.label(kind) };
};
const nudge = (key, label, edge, direction) => ({
  key, label, help: `Move the ${edge} one word ${direction < 0 ? "left" : "right"}`,
  when: (e) => selection(e) && e.finding === e.live, run: (e) => e.nudge(edge, direction),
});

export const commands = {
  next: { key: "j", help: "Select the next finding", run: (e) => e.step(e.findings, 1) },
  previous: { key: "k", help: "Select the previous finding", run: (e) => e.step(e.findings, -1) },
  nextSentence: { key: "J", help: "Select the next sentence, to label it", when: (e) => !e.linking, run: (e) => e.step(e.view.document.sentences ?? [], 1) },
  previousSentence: { key: "K", help: "Select the previous sentence", when: (e) => !e.linking, run: (e) => e.step(e.view.document.sentences ?? [], -1) },
  accept: { key: "a", label: "Accept", when: (e) => selection(e) && ["unreviewed", "rejected"].includes(e.finding?.review), run: (e) => e.accept() },
  reject: { key: "r", label: "Reject", when: finding, run: (e) => e.reject() },
  acceptRest: {
    key: "A", label: "Accept the rest", help: "Accept all that is unreviewed, or that there is no finding",
    when: (e) => e.view.document.components && (e.findings.some((f) => f.review === "unreviewed") || e.view.steps.length === 0), run: (e) => e.acceptRest(),
  },
  main: relabel("m", "Main claim"),
  claim: relabel("c", "Claim"),
  evidence: relabel("e", "Evidence"),
  support: { key: "s", label: "Supports…", help: "Link it to what it supports", when: finding, run: (e) => e.startLink("support") },
  attack: { key: "t", label: "Attacks…", help: "Link it to what it attacks", when: finding, run: (e) => e.startLink("attack") },
  unlink: { key: "x", help: "Remove a link", when: (e) => finding(e) && e.linksOf(e.live).length > 0, run: (e) => e.startLink() },
  finish: { key: "Enter", help: "Choose the selected finding as the link’s other end", when: (e) => e.linking, run: (e) => e.finishLink() },
  startLeft: nudge("[", "◂", "start", -1),
  startRight: nudge("]", "▸", "start", 1),
  endLeft: nudge(",", "◂", "end", -1),
  endRight: nudge(".", "▸", "end", 1),
  move: { key: "b", label: "Fit its span to this text", help: "Fit a finding’s span to the selected text", when: (e) => e.movable, run: (e) => e.moveToSelection() },
  undo: { key: "u", label: "Undo", help: "Undo your last correction; Ctrl+Z too", when: (e) => e.ownStep, run: (e) => e.undo() },
  redo: { key: "U", label: "Redo", when: (e) => e.canRedo, run: (e) => e.redo() },
  cancel: { key: "Escape", label: "Cancel", help: "Cancel a link, or clear the selection", run: (e) => e.cancel() },
};

const allowed = (command, editor) => !command.when || Boolean(command.when(editor));
const perform = (command, editor) => editor.run(() => allowed(command, editor) && command.run(editor));
const keyName = (key) => (/^[A-Z]$/.test(key) ? `Shift+${key}` : key.length === 1 ? key.toUpperCase() : key);

export function commandButton(name, editor) {
  const command = commands[name];
  const help = command.help ?? command.label;
  return button([command.label, /^[a-z]$/.test(command.key) && h("kbd", { "aria-hidden": "true" }, keyName(command.key))], () => perform(command, editor), {
    "data-command": name, title: `${help} (${keyName(command.key)})`, "aria-keyshortcuts": keyName(command.key), "aria-label": command.label.length === 1 && help,
    disabled: !allowed(command, editor), "aria-pressed": command.pressed && String(command.pressed(editor)),
  });
}

/** others maps further keys to [help, action]. */
export function listenForKeys(editor, others, signal) {
  addEventListener("keydown", (event) => {
    const altGraph = event.getModifierState("AltGraph"); // which types [ and ] on many keyboards
    if (document.querySelector("dialog") || event.target.matches("input, textarea, select") || (event.altKey && !altGraph)) return;
    let { key } = event;
    if ((event.ctrlKey || event.metaKey) && !altGraph) key = key.toLowerCase() === "z" ? commands[event.shiftKey ? "redo" : "undo"].key : "";
    if (key === "Enter" && !editor.linking && event.target.matches("a, button, summary")) return;
    const command = Object.values(commands).find((c) => c.key === key);
    if (command) perform(command, editor);
    else if (others.has(key)) others.get(key)[1]();
    else return;
    event.preventDefault();
  }, { signal });
}

export function showKeys(others) {
  const keys = [...Object.values(commands).map((c) => [c.key, c.help ?? c.label]), ...[...others].map(([key, [help]]) => [key, help])];
  return dialog("Keys", h("dl.keys", {}, keys.map(([key, help]) => [h("dt", {}, h("kbd", {}, keyName(key))), h("dd", {}, help)])));
}

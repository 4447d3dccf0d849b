// What the browser remembers: who is reviewing, and which search they came from.

import { dialog, field, h } from "./dom.js";

export const reviewer = () => localStorage.getItem("reviewer") ?? "";

/** Whether the reviewer sees only their own corrections. */
export const independent = () => reviewer() !== "" && localStorage.getItem("independent") === "yes";

export function showReviewer() {
  document.getElementById("reviewer").textContent = reviewer() ? `Reviewer: ${reviewer()}` : "Set your name";
}

export function askReviewer() {
  return dialog("Who is reviewing?", [
    field("Your name", h("input", { name: "name", required: true, maxlength: 80, pattern: ".*\\S.*", value: reviewer() }), "It is stored with each of your corrections."),
    h("label.check", {}, h("input", { type: "checkbox", name: "independent", checked: independent() }),
      "Hide other people’s corrections in abstracts, to measure agreement"),
  ], {
    action: "Save",
    submit(values) {
      localStorage.setItem("reviewer", values.name.trim());
      localStorage.setItem("independent", values.independent ? "yes" : "no");
      showReviewer();
    },
  });
}

/** The last search: its address, and the records that it showed, in order. */
export const trail = { address: "#/findings", records: [], shown: 0, scroll: 0 };

// Building blocks of every page. Text only ever becomes text nodes, never markup.

/** Makes an element. The tag may carry classes, as in "p.notice.error". */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") Object.entries(value).forEach(([property, v]) => element.style.setProperty(property, v));
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children, leaving out those that are false or missing. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return element;
}

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, control, hint) => h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

/** Makes a select from [value, label] pairs. */
export function select(name, options, value = "") {
  const element = h("select", { name }, options.map(([v, label]) => h("option", { value: v }, label)));
  element.value = value;
  if (element.selectedIndex < 0) element.append(h("option", { value, selected: true }, value));
  return element;
}

export const number = (n) => n.toLocaleString("en");
export const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
export const capital = (s) => s.charAt(0).toUpperCase() + s.slice(1);

export const empty = (title, text, ...actions) =>
  h("div.empty", {}, h("h2", {}, title), h("p", {}, text), h("div.actions", {}, actions));

export const problem = (error) => h("p.notice.error", { role: "alert" }, capital(error.message));

let toastTimer;

export function toast(message, isError = false) {
  const box = document.getElementById("toast");
  fill(box, h(isError ? "p.error" : "p", {}, capital(message)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), isError ? 8000 : 3000);
}

/** Wraps an action so that its failure is shown. */
export const attempt = (action) => async (...args) => {
  try {
    await action(...args);
  } catch (error) {
    toast(error.message, true);
  }
};

/**
 * Shows a modal form. submit gets its values, and keeps it open by throwing.
 * Resolves to whether it was submitted.
 */
export function dialog(title, body, { action, submit = () => {} } = {}) {
  return new Promise((resolve) => {
    const failure = h("div");
    const close = (submitted) => {
      box.close();
      box.remove();
      resolve(submitted);
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        await submit(Object.fromEntries(new FormData(event.target)));
        close(true);
      } catch (error) {
        fill(failure, problem(error));
      }
    };
    const box = h("dialog", { "aria-label": title, onclose: () => close(false) },
      h("form", { onsubmit }, h("h2", {}, title), body, failure,
        h("div.actions", {}, button(action ? "Cancel" : "Close", () => close(false)), action && h("button.primary", {}, action))));
    document.body.append(box);
    box.showModal();
  });
}

export const kindClass = (kind) => kind.replace(" ", "-");

export const kindBadge = (kind) => h(`span.kind.${kindClass(kind)}`, {}, capital(kind));

const signs = { accepted: "✓ ", corrected: "✎ ", rejected: "✕ ", unreviewed: "" };

export const verdictBadge = ({ review, reviewer }) =>
  h(`span.verdict.${review}`, {}, signs[review] + capital(review) + (reviewer ? ` by ${reviewer}` : ""));

export const scoreText = (score) =>
  score && h("span.score", { title: "The model's probability that the label is right" }, score.toFixed(2));

export const supportNote = "Support means support for the authors’ own claim, even a claim of no effect. A score is the model’s probability that the label is right.";

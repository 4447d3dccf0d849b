// The client of the HTTP API.

import { dialog, field, h, toast } from "./dom.js";

let askingToken;

function askToken(wrong) {
  const input = h("input", { name: "token", type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  const hint = wrong ? "That token was not accepted." : "Whoever started the server has it.";
  askingToken ??= dialog("This workbench needs a token", field("Token", input, hint), {
    action: "Continue",
    submit: ({ token }) => sessionStorage.setItem("token", token.trim()),
  }).finally(() => (askingToken = undefined));
  return askingToken;
}

async function send(method, path, body, signal) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const isJSON = body && !(body instanceof FormData);
  if (isJSON) headers["Content-Type"] = "application/json";
  let response;
  try {
    response = await fetch(`v1/${path}`, { method, headers, signal, body: isJSON ? JSON.stringify(body) : body });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Check that argmine serve is still running.");
  }
  if (response.ok) return response;
  if (response.status === 401 && (token !== sessionStorage.getItem("token") || (await askToken(token)))) {
    return send(method, path, body, signal);
  }
  const failure = await response.json().catch(() => ({}));
  const details = failure.errors?.map((e) => `${e.location?.split(".").pop() ?? ""} ${e.message}`.trim()).join("; ");
  throw new Error(details || failure.detail || `The server answered with status ${response.status}.`);
}

export async function api(method, path, body, signal) {
  const response = await send(method, path, body, signal);
  return response.status === 204 ? undefined : response.json();
}

export const get = (path) => api("GET", path);

/** Saves an export as a file. */
export async function download(parameters) {
  const response = await send("GET", `export?${parameters}`);
  const name = /filename="(.*)"/.exec(response.headers.get("Content-Disposition"))[1];
  const url = URL.createObjectURL(await response.blob());
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  const warning = response.headers.get("Argmine-Warning");
  toast(`Saved ${name}.${warning ? ` ${warning}.` : ""}`);
}

let goalList;

/** The SDG goals, each with its targets, and the title of each by its id. */
export async function topics() {
  const goals = (goalList ??= await get("sdg"));
  return { goals, titles: new Map(goals.flatMap((goal) => [goal, ...goal.targets]).map((t) => [t.id, t.title])) };
}

/** Makes a select of all goals and targets. */
export function topicSelect(goals, anyLabel, value = "") {
  const element = h("select", { name: "sdg" }, h("option", { value: "" }, anyLabel),
    goals.map((goal) => h("optgroup", { label: `${goal.id} ${goal.title}` },
      h("option", { value: goal.id }, `Goal ${goal.id}: ${goal.title}`),
      goal.targets.map((target) => h("option", { value: target.id }, `${target.id} ${target.title}`)))));
  element.value = value;
  return element;
}

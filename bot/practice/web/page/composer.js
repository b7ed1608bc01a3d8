// This is the box to type in. Enter sends, unless the arrow keys have just picked a suggestion.
import { byId, element } from "./element.js";
import { encode } from "./uploads.js";

const box = byId("line"), list = byId("offers");
const uploads = new Map(), history = [];
let table, offers = [], picked = -1, recalled = 0, asking = false;

// `to` is an object with the methods send(text, uploads), complete(line) and warn(text).
export function startComposer(to) {
  table = to;
  box.oninput = changed;
  box.onkeydown = pressed;
  box.onblur = () => show([]);
  // Without this, the box would lose the focus and the list would close before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  byId("messages").onclick = ({ target }) => {
    if (!target.matches(".command")) return;
    box.value = `${target.textContent} `;
    box.focus();
    changed();
  };
  byId("attach").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    await attach(target.files[0]);
    target.value = "";
  };
  document.ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const inForm = document.querySelector("dialog[open] [type=file]");
    if (!inForm) return attach(event.dataTransfer.files[0]);
    inForm.files = event.dataTransfer.files;
    inForm.setCustomValidity("");
  });
}

// Ask for one set of suggestions at a time, so that Enter does not wait behind many requests.
export function offer(line, found) {
  asking = false;
  if (line !== lineSoFar()) ask();
  else if (document.activeElement === box) show(found);
}

const lineSoFar = () => box.value.slice(0, box.selectionStart).split("\n").at(-1);

function ask() {
  if (!asking && lineSoFar().trim()) asking = table.complete(lineSoFar());
}

function fit() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

function changed() {
  fit();
  show([]);
  ask();
}

function show(found, index = -1) {
  [offers, picked] = [found, index];
  list.hidden = !found.length;
  list.replaceChildren(
    ...found.map((it, n) =>
      element(
        "div", { role: "option", ariaSelected: String(n === index), onclick: () => accept(it) },
        element("span", {}, it.label), element("small", {}, it.about),
      ),
    ),
  );
  list.children[index]?.scrollIntoView({ block: "nearest" });
}

function accept({ text, replaces }) {
  const end = box.selectionStart;
  const start = end - [...lineSoFar()].slice(-replaces || Infinity).join("").length;
  box.setRangeText(text.endsWith(":") ? text : `${text} `, start, end, "end");
  changed();
}

function pressed(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const browsing = box.value === (history[recalled] ?? "") && !box.value.includes("\n");
  if (event.isComposing || event.shiftKey) return;
  if (event.key === "Enter" && picked < 0) send();
  else if (["Enter", "Tab"].includes(event.key) && offers.length) accept(offers[Math.max(picked, 0)]);
  else if (event.key === "Escape") show([]);
  else if (step && offers.length) show(offers, (Math.max(picked, step > 0 ? -1 : 0) + step + offers.length) % offers.length);
  else if (step && browsing) {
    recalled = Math.min(Math.max(recalled + step, 0), history.length);
    box.value = history[recalled] ?? "";
    fit();
  } else return;
  event.preventDefault();
}

function send() {
  const text = box.value;
  const named = [...uploads].filter(([name]) => text.includes(name));
  if (!text.trim() || !table.send(text, Object.fromEntries(named))) return;
  recalled = history.push(text);
  box.value = "";
  changed();
}

async function attach(file) {
  if (!file) return;
  try {
    uploads.set(file.name, await encode(file));
  } catch (error) {
    return table.warn(error.message);
  }
  const line = box.value.trimEnd() || "/bestiary import";
  const option = /\bfile:.*?(?= [a-z_-]+:|$)/m;
  box.value = option.test(line) ? line.replace(option, () => `file:${file.name}`) : `${line} file:${file.name}`;
  box.focus();
  changed();
}

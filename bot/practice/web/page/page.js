// Run one browser tab. Its member and channel are in the address, so a reload keeps them.
import { offer, startComposer } from "./composer.js";
import { byId, element } from "./element.js";
import { closeForm, openForm } from "./form.js";
import { drawFace, drawMessage } from "./messages.js";

const RETRY_MS = 1500, NEAR_PX = 40;
const channel = byId("channel");
let socket, scene, drawn = new Map(), shownForm = null;
// Each unanswered request has an entry here, which says whether to scroll to its reply.
let awaited = [];

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = sitAsAddressed;
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    if (news.offers) offer(news.line, news.offers);
    else draw(news.scene, news.yours);
  };
  socket.onclose = () => {
    awaited = [];
    offer("", []);
    warn("The table is closed. Start swordbreaker play --web again, with the same --port to go on in this tab.");
    setTimeout(connect, RETRY_MS);
  };
}

function tell(request) {
  const open = socket.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify(request));
  return open;
}

function act(request, toReply = true) {
  if (!tell(request)) return false;
  awaited.push(toReply);
  warn("");
  document.body.ariaBusy = "true";
  document.body.classList.remove("choosing");
  return true;
}

const send = (text, uploads = {}) => act({ do: "send", text, uploads }, !text.trim().includes("\n"));
const sit = (member, channel) => act({ do: "sit", member, channel }, false);
// Ignore a second click until the reply arrives, because the first click may change the buttons.
const press = (control) => awaited.length || act({ do: "press", ...control });

// Offer the bot's message commands at a point of the window.
function showMenu(message, { x, y }) {
  const menu = byId("menu");
  const item = (command) =>
    element("button", { role: "menuitem", onclick: () => act({ do: "rightclick", message, command }) }, command);
  menu.replaceChildren(...scene.menu.map(item));
  menu.showModal();
  menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - 8)}px`;
}

function sitAsAddressed() {
  const address = new URLSearchParams(location.hash.slice(1));
  sit(address.get("member") || "gm", address.get("channel") ?? "");
}

function warn(text) {
  Object.assign(byId("trouble"), { textContent: text, hidden: !text });
}

function draw(next, yours) {
  const toReply = yours && awaited.shift();
  const atEnd = channel.scrollHeight - channel.scrollTop - channel.clientHeight < NEAR_PX;
  const last = scene?.channel === next.channel ? scene.messages.at(-1)?.id ?? "0" : null;
  scene = next;
  history.replaceState(null, "", `#${new URLSearchParams({ member: scene.member, channel: scene.channel })}`);
  drawPlaces();
  drawForm();
  byId("reason").textContent = scene.guide.reason;
  byId("step").textContent = scene.guide.line;
  const changed = drawMessages();
  if (toReply && last) {
    showReply(changed.filter((it) => BigInt(it.id) > BigInt(last)), changed);
  } else if (yours || atEnd) {
    channel.scrollTop = channel.scrollHeight;
  }
  document.body.ariaBusy = String(awaited.length > 0);
}

// A message that has not changed keeps its element, so an open select and the focus are not lost.
function drawMessages() {
  const before = drawn, changed = [], list = byId("messages");
  drawn = new Map();
  for (const message of scene.messages) {
    const source = JSON.stringify(message);
    if (!before.has(source)) changed.push({ id: message.id, node: drawMessage(message, press, showMenu) });
    drawn.set(source, before.get(source) ?? changed.at(-1).node);
  }
  for (const [source, node] of before) if (!drawn.has(source)) node.remove();
  [...drawn.values()].forEach((node, n) => list.children[n] === node || list.insertBefore(node, list.children[n]));
  return changed;
}

// Scroll down as far as possible while the start of the reply stays in view.
// The reply may be an edit of a message further up.
function showReply(added, changed) {
  if (added.length) channel.scrollTop = channel.scrollHeight;
  const node = (added[0] ?? changed.at(-1))?.node;
  if (!added.length) node?.scrollIntoView({ block: "nearest" });
  if (node && node.getBoundingClientRect().top < channel.getBoundingClientRect().top) node.scrollIntoView();
}

function drawPlaces() {
  const place = (kind, current, onclick, ...label) => element(kind, { ariaCurrent: String(current), onclick }, label);
  const mark = (it) => (it.thread ? "↳" : "#");
  const here = scene.channels.find((it) => it.id === scene.channel);
  byId("members").replaceChildren(
    ...scene.members.map((name) =>
      place(
        "button", name === scene.member, () => sit(name, scene.channel), drawFace(name), element("span", {}, name),
        name === "admin" && element("small", {}, "Manage Server"),
      ),
    ),
  );
  byId("channels").replaceChildren(
    ...scene.channels.map((it) =>
      place(
        it.thread ? "button.thread" : "button", it === here, () => sit(scene.member, it.id),
        element("i", { ariaHidden: "true" }, mark(it)), element("span", {}, it.name),
      ),
    ),
  );
  byId("where").replaceChildren(element("i", {}, mark(here)), element("span", {}, here.name));
  byId("who").replaceChildren(drawFace(scene.member), element("span", {}, scene.member));
  byId("line").placeholder = `Type / as ${scene.member}`;
  document.title = `${scene.member} in #${here.name} · Swordbreaker`;
}

function drawForm() {
  const source = scene.form && JSON.stringify(scene.form);
  if (source === shownForm) return;
  shownForm = source;
  const answer = (request) => {
    shownForm = null;
    act(request);
  };
  if (source) openForm(scene.form, (values, uploads) => answer({ do: "submit", values, uploads }), () => answer({ do: "cancel" }));
  else closeForm();
}

function askName(title, then) {
  const component = { custom_id: "name", max_length: 32 };
  openForm({ title, components: [{ label: "Name", component }] }, ({ name }) => then(name.trim()));
}

function showGuide(shown) {
  byId("guide").hidden = !shown;
  byId("show-guide").ariaPressed = String(shown);
  localStorage.guide = shown ? "shown" : "hidden";
}

byId("add-member").onclick = () => askName("Add a member", (name) => sit(name, scene.channel));
byId("add-channel").onclick = () => askName("Add a channel", (name) => send(`channel ${name}`));
byId("add-thread").onclick = () => askName("Add a thread to this channel", (name) => send(`thread ${name}`));
byId("play").onclick = () => awaited.length || send(scene.guide.line);
byId("show-guide").onclick = () => showGuide(byId("guide").hidden);
for (const id of ["where", "who", "shade"]) byId(id).onclick = () => document.body.classList.toggle("choosing");
for (const button of document.querySelectorAll("[data-line]")) button.onclick = () => send(button.dataset.line);
byId("menu").onclick = () => byId("menu").close();
window.onhashchange = sitAsAddressed;

// Keep the newest messages in view when the box to type in grows or a phone's keyboard opens.
let height = channel.clientHeight;
new ResizeObserver(() => {
  channel.scrollTop += Math.max(height - channel.clientHeight, 0);
  height = channel.clientHeight;
}).observe(channel);

showGuide(localStorage.guide !== "hidden");
startComposer({ send, warn, complete: (line) => tell({ do: "complete", line }) });
connect();

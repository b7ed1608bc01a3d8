// Draw one message with the same layout as in Discord.
import { element } from "./element.js";
import { inline, markdown } from "./markdown.js";

const STYLES = { 1: "primary", 2: "secondary", 3: "success", 4: "danger" };

export function drawMessage(message, press, showMenu) {
  const { author, names, files = [] } = message;
  const embeds = message.embeds ?? [];
  const use = (control, values) => press({ message: message.id, control: control.custom_id, values });
  const kinds = ["note", "private", "pinged"].filter((kind) => message[kind]);
  const menu = (event) => {
    event.preventDefault();
    showMenu(message.id, event.type === "click" ? event.target.getBoundingClientRect() : event);
  };
  // The browser's own menu stays for selected text, links and pictures, so they can be copied.
  const oncontextmenu = (event) =>
    message.note || !getSelection().isCollapsed || event.target.closest("a, .picture") || menu(event);
  return element(
    ["article", ...kinds].join("."), { oncontextmenu },
    message.cause && drawCause(...message.cause),
    !message.note && [drawAuthor(author), element("button.apps", { ariaLabel: "Apps", onclick: menu }, "⋯")],
    message.content && element("div.text", {}, markdown(message.content, names)),
    files.map(drawFile),
    embeds.map((embed) => drawEmbed(embed, names)),
    message.rows?.map((row) => element("div.row", {}, row.map((it) => (it.options ? drawSelect : drawButton)(it, use)))),
    message.private && element("div.remark", {}, "Only you can see this"),
  );
}

export function drawFace(name) {
  const face = element("span.initial", { ariaHidden: "true" }, [...name][0].toUpperCase());
  const hue = [...name].reduce((sum, letter) => (sum * 47 + letter.codePointAt(0)) % 360, 0);
  face.style.background = `hsl(${hue} 45% 40%)`;
  return face;
}

function drawAuthor(member) {
  if (member) return [element("div.face", {}, drawFace(member)), element("div.author.member", {}, member)];
  return [
    element("img.face", { src: "icon.svg", alt: "" }),
    element("div.author", {}, "Swordbreaker", element("span.tag", {}, "APP")),
  ];
}

function drawCause(member, line) {
  return element("div.cause", { title: line }, drawFace(member), element("b", {}, member), element("span", {}, line));
}

// Discord shows no mention in a title or a field's name, and no Markdown in a footer.
function drawEmbed(embed, names) {
  const fields = (embed.fields ?? []).map((field) =>
    element(
      field.inline ? "div.field.inline" : "div.field", {},
      element("div.name", {}, inline(field.name)),
      element("div.text", {}, markdown(field.value, names)),
    ),
  );
  const drawn = element(
    "div.embed", {},
    embed.title && element("div.title", {}, inline(embed.title)),
    embed.description && element("div.text", {}, markdown(embed.description, names)),
    fields,
    embed.footer && element("div.footer", {}, embed.footer.text),
  );
  if (embed.color) drawn.style.borderLeftColor = `#${embed.color.toString(16).padStart(6, "0")}`;
  return drawn;
}

function drawFile({ url, name, about, bytes, picture }) {
  if (picture) return element("img.picture", { src: url, alt: about ?? name, width: picture[0], height: picture[1] });
  const size = bytes < 1024 ? `${bytes} bytes` : `${(bytes / 1024).toFixed(1)} KB`;
  return element("a.file", { href: url, download: name }, name, element("small", {}, size));
}

function drawButton(button, use) {
  return element(
    `button.button.${STYLES[button.style] ?? "secondary"}`,
    { disabled: Boolean(button.disabled), onclick: () => use(button) },
    [button.emoji?.name, button.label].filter(Boolean).join(" "),
  );
}

export function drawOptions(select, required = true) {
  return [
    element("option", { value: "", hidden: required }, select.placeholder ?? "Make a selection"),
    select.options.map(({ value, label, description, default: selected }) =>
      element("option", { value, selected: Boolean(selected) }, description ? `${label} — ${description}` : label),
    ),
  ];
}

// A browser reports a change for each arrow key or letter in a closed list. Those only move
// through the options here, and Enter chooses.
function drawSelect(select, use) {
  const list = element("select", { ariaLabel: select.placeholder, disabled: Boolean(select.disabled) }, drawOptions(select));
  const start = list.value;
  let byKey = false;
  const reset = () => (list.value = start);
  const choose = () => {
    use(select, [list.value]);
    reset();
  };
  list.onkeydown = list.onkeypress = (event) => {
    if (event.key === "Enter" && list.value !== start) {
      event.preventDefault();
      choose();
    }
    if (event.key === "Escape" || event.key === " ") reset();
    byKey = true;
    setTimeout(() => (byKey = false));
  };
  list.onchange = () => byKey || choose();
  list.onblur = list.onpointerdown = () => void reset();
  return list;
}

// Show a form over the channel. It is one of the bot's forms, or the page asking for a name.
import { byId, element } from "./element.js";
import { markdown } from "./markdown.js";
import { drawOptions } from "./messages.js";
import { encode } from "./uploads.js";

const PARAGRAPH = 2, FILE_UPLOAD = 19;
const dialog = byId("form");

export function openForm({ title, components }, submit, cancel = () => {}) {
  const leave = () => {
    dialog.close();
    cancel();
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target)), uploads = {};
    for (const box of event.target.querySelectorAll("[type=file]")) {
      const [file] = box.files;
      values[box.name] = file?.name ?? "";
      try {
        if (file) uploads[file.name] = await encode(file);
      } catch (error) {
        box.setCustomValidity(error.message);
        return box.reportValidity();
      }
    }
    // A second click on Submit may have come while the file was read.
    if (!dialog.open) return;
    dialog.close();
    submit(values, uploads);
  };
  const buttons = [
    element("button.button", { type: "button", onclick: leave }, "Cancel"),
    element("button.button.primary", {}, "Submit"),
  ];
  dialog.oncancel = leave;
  dialog.replaceChildren(
    element("form", { onsubmit }, element("h2", {}, title), components.map(drawPart), element("div.row", {}, buttons)),
  );
  if (!dialog.open) dialog.showModal();
}

export const closeForm = () => dialog.close();

function drawPart({ label, description, component: box, content }) {
  if (!box) return element("div.text", {}, markdown(content ?? ""));
  const required = box.required ?? true;
  const heading = element(required ? "b.required" : "b", {}, label);
  return element("label", {}, heading, description && element("small", {}, description), drawBox(box, required));
}

function drawBox(box, required) {
  const common = { name: box.custom_id, required };
  if (box.options) return element("select", common, drawOptions(box, required));
  if (box.type === FILE_UPLOAD) {
    return element("input", { ...common, type: "file", onchange: ({ target }) => target.setCustomValidity("") });
  }
  return element(box.style === PARAGRAPH ? "textarea" : "input", {
    ...common,
    value: box.value ?? "",
    placeholder: box.placeholder ?? "",
    minLength: box.min_length ?? 0,
    maxLength: box.max_length ?? 4000,
    autocomplete: "off",
  });
}

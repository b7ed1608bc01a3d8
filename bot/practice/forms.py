"""Describe a form that the bot has opened, and fill it in from a typed line."""

from collections.abc import Mapping
from typing import Any

from discord import ComponentType, TextStyle

from bot.practice.lines import File, Spec, Uploads, read_file, split_options
from bot.refusal import Refusal
from bot.rules.sheets.names import fold, listed

Value = str | list[str] | list[File]


def describe(form: Spec) -> str:
    boxes = _boxes(form)
    hints = [f"`{key}:` {_hint(box)}" for key, box in boxes.items()]
    how = f"Fill in any of these, as in `submit {' '.join(f'{key}:…' for key in list(boxes)[:2])}`."
    if any(map(_is_paragraph, boxes.values())):
        how += " `\\n` begins a new line."
    return "\n".join([f"**{form['title']}.** {how}", *hints])


def read(form: Spec, text: str) -> dict[str, str]:
    boxes = _boxes(form)
    paragraphs = [key for key, box in boxes.items() if _is_paragraph(box)]
    typed = split_options(text, boxes, paragraphs)
    return {key: it.replace("\\n", "\n") if key in paragraphs else it for key, it in typed.items()}


def fill(form: Spec, typed: Mapping[str, str], uploads: Uploads | None) -> dict[str, Value]:
    """Return a value for every box. A box that was not typed keeps its starting value."""
    filled = {}
    for key, box in _boxes(form).items():
        filled[key] = _value(key, box, typed.get(key), uploads)
        if box.get("required") and not filled[key]:
            raise Refusal(f"{key}: needs a value. The form is still open.")
    return filled


def _value(key: str, box: Spec, text: str | None, uploads: Uploads | None) -> Value:
    if _is_upload(box):
        return [read_file(text, uploads)] if text else []
    if "options" not in box:
        return box.get("value") or "" if text is None else text
    options = box["options"]
    if not text:
        return [it["value"] for it in options if it.get("default") and text is None]
    for option in options:
        if fold(text) in (fold(option["label"]), fold(option["value"])):
            return [option["value"]]
    labels = [option["label"] for option in options]
    raise Refusal(f"{key}: takes {listed(labels, 'or', 25)}, not “{text[:40]}”.")


def _hint(box: Spec) -> str:
    if _is_upload(box):
        return "the path of a file"
    labels = " | ".join(
        f"**{option['label']}**" if option.get("default") else option["label"]
        for option in box.get("options", ())
    )
    return str(labels or box.get("value") or box.get("placeholder") or "").replace("\n", "\\n")


def _boxes(form: Spec) -> dict[str, dict[str, Any]]:
    boxes = (label["component"] for label in form["components"] if "component" in label)
    return {box["custom_id"]: box for box in boxes}


def _is_upload(box: Spec) -> bool:
    return bool(box["type"] == ComponentType.file_upload.value)


def _is_paragraph(box: Spec) -> bool:
    return bool(box.get("style") == TextStyle.paragraph.value)

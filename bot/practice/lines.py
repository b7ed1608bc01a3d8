"""Reading a typed command as Discord's own client would."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as Kind

from bot.refusal import Refusal
from bot.rules.sheets.names import find, fold, listed

Spec = Mapping[str, Any]

_SPEAKER = re.compile(r"\s*([^\s:/][^:/]{0,31}):\s*(?=/|(?:click|choose|submit)\b|$)(.*)", re.S)
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


def split_speaker(line: str) -> tuple[str | None, str]:
    match = None if line.startswith(("click ", "choose ", "submit ")) else _SPEAKER.match(line)
    return (match[1].strip(), match[2]) if match else (None, line.lstrip())


def split_command(text: str, commands: Iterable[str]) -> tuple[str, str]:
    """The command's full name, and the rest of the line."""
    names = list(commands)
    for name in names:
        if match := re.match(rf"/{name.replace(' ', ' +')}(?:\s+|$)", text, re.I):
            return name, text[match.end() :]
    words = text[1:].split()
    if family := [name for name in names if words and name.startswith(f"{words[0].lower()} ")]:
        raise Refusal(f"Choose from {listed([f'/{name}' for name in family], 'or', 12)}.")
    meant = find(f"/{words[0]}" if words else "?", [f"/{name}" for name in names], "command")
    raise Refusal(f"Type the whole command: {meant}.")


def split_options(text: str, names: Iterable[str]) -> dict[str, str]:
    """A value runs up to the next option. Words before any option go to the first one."""
    unused, starts = list(names), []
    first = unused[:1]
    for match in re.finditer(r"(?:^|(?<=\s))([\w-]+):", text):
        if match[1].lower() in unused:
            unused.remove(match[1].lower())
            starts.append((match[1].lower(), match.start(), match.end()))
    if loose := text[: starts[0][1] if starts else None].strip():
        if not first or first[0] not in unused or re.match(r"[a-z_-]+:", loose):
            known = (
                f"Its options are {listed(list(names), most=25)}." if first else "It takes none."
            )
            raise Refusal(f"“{loose[:40]}” is not an option of this command. {known}")
        starts.insert(0, (first[0], 0, 0))
    ends = [start for _, start, _ in starts[1:]] + [len(text)]
    return {name: text[at:end].strip() for (name, _, at), end in zip(starts, ends, strict=False)}


def read_options(spec: Spec, text: str, member: Callable[[str], object]) -> dict[str, object]:
    options = {option["name"]: option for option in spec.get("options", [])}
    typed = split_options(text, options)
    for name, option in options.items():
        if typed.get(name) == "" or (option.get("required") and name not in typed):
            raise Refusal(f"{name}: needs a value. {option['description']}.")
    return {name: _value(options[name], value, member) for name, value in typed.items()}


def _value(option: Spec, text: str, member: Callable[[str], object]) -> object:
    name, kind = option["name"], Kind(option["type"])
    if choices := [choice["value"] for choice in option.get("choices") or ()]:
        if fold(text) not in choices:
            raise Refusal(f"{name}: takes {listed(choices, 'or', 25)}, not “{text[:40]}”.")
        return fold(text)
    if kind is Kind.integer:
        low, high = option.get("min_value") or -(2**53) + 1, option.get("max_value") or 2**53 - 1
        if not re.fullmatch(r"[+-]?[0-9]{1,16}", text) or not low <= int(text) <= high:
            limits = f" from {low} to {high}" if option.get("max_value") else ""
            raise Refusal(f"{name}: takes a whole number{limits}, not “{text[:40]}”.")
        return int(text)
    if kind is Kind.boolean:
        if fold(text) not in _TRUTH:
            raise Refusal(f"{name}: takes true or false, not “{text[:40]}”.")
        return _TRUTH[fold(text)]
    if kind is Kind.attachment:
        try:
            path = Path(text.strip("\"'")).expanduser()
            return path.name, path.read_bytes()
        except (OSError, ValueError, RuntimeError) as error:
            raise Refusal(
                f"{text} cannot be attached: {getattr(error, 'strerror', error)}."
            ) from None
    return member(text.removeprefix("@")) if kind is Kind.user else text

"""Read a typed command as Discord's own client would."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType as Kind

from bot.practice.server import Server
from bot.refusal import Refusal
from bot.rules.sheets.names import find, fold, listed
from bot.ui.kit.text import CONTENT

Spec = Mapping[str, Any]
Uploads = Mapping[str, bytes]
File = tuple[str, bytes]

_TAKE_ANY_TEXT = ("click", "choose", "submit", "say")
WORDS = (*_TAKE_ANY_TEXT, "right-click", "dice", "wait", "channel", "thread", "restart", "help")
"""A line that is not a slash command begins with one of these words."""

_SPEAKER = re.compile(rf"\s*([^\s:/][^:/]{{0,31}}):\s*(?=/|(?:{'|'.join(WORDS)})\b|$)(.*)", re.S)
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_SPAN = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?) *(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?) *")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400}
_LONGEST_WAIT = 366 * _SECONDS["d"]
_LARGEST = 2**53 - 1


def split_speaker(line: str) -> tuple[str | None, str]:
    word, space, _ = line.partition(" ")
    match = None if space and word in _TAKE_ANY_TEXT else _SPEAKER.match(line)
    return (match[1].strip(), match[2]) if match else (None, line.lstrip())


def member_name(text: str) -> str:
    """Return the name if it can be written before a line, as in `ann: /help`. Otherwise refuse."""
    if split_speaker(f"{text}:")[0] != text or text.startswith("#"):
        raise Refusal("A member's name has 1 to 32 characters, with no : or / and no # in front.")
    return text


def read_span(text: str) -> int:
    """Convert a time such as `90m`, `25h` or `1 day 6 hours` to seconds."""
    text = text.strip().lower()
    seconds = round(sum(float(n) * _SECONDS[unit[0]] for n, unit in _SPAN.findall(text)))
    if _SPAN.sub("", text) or not 0 < seconds <= _LONGEST_WAIT:
        raise Refusal("Wait for minutes, hours or days, up to a year: wait 90m, 25h or 3d.")
    return seconds


def read_post(text: str, uploads: Uploads | None) -> tuple[str, list[File]]:
    """Read what follows `say`: the text of a message, and then perhaps `file:PATH`."""
    content, *paths = re.split(r"(?:^|\s)file:(?=\S)", text)
    content = content.replace("\\n", "\n").strip()
    if not content and not paths:
        raise Refusal("Give the message, as in say Hello, or a file, as in say file:foes.csv.")
    if len(content) > CONTENT:
        raise Refusal(f"A message has at most {CONTENT:,} characters. Attach a longer text.")
    return content, [read_file(path, uploads) for path in paths]


def split_command(text: str, commands: Iterable[str]) -> tuple[str, str]:
    """Return the command's full name and the rest of the line."""
    names = list(commands)
    for name in names:
        if match := re.match(rf"/{name.replace(' ', ' +')}(?:\s+|$)", text, re.I):
            return name, text[match.end() :]
    words = text[1:].split()
    if family := [name for name in names if words and name.startswith(f"{words[0].lower()} ")]:
        raise Refusal(f"Choose from {listed([f'/{name}' for name in family], 'or', 12)}.")
    meant = find(f"/{words[0]}" if words else "?", [f"/{name}" for name in names], "command")
    raise Refusal(f"Type the whole command: {meant}.")


def split_options(
    text: str, names: Iterable[str], prose: Collection[str] = ("stats",)
) -> dict[str, str]:
    """Split `name:value` options. A value runs up to the next option's name.

    Words before any name are the value of the first option. The options in `prose` may have colons
    in their value, as in `AC: 5 HP: 9`. Such a value ends only at a name in lower case that has no
    space after its colon.
    """
    unused, starts = list(names), list[tuple[str, int, int]]()
    first = unused[:1]
    opens_in_prose = bool(first) and first[0] in prose
    for match in re.finditer(r"(?:^|(?<=\s))([\w-]+):(?=(\s)?)", text):
        name = match[1].lower()
        in_prose = (
            starts[-1][0] in prose if starts else opens_in_prose and match[0] != f"{first[0]}:"
        )
        if name in unused and not (in_prose and (match[1] != name or match[2])):
            unused.remove(name)
            starts.append((name, match.start(), match.end()))
    if loose := text[: starts[0][1] if starts else None].strip():
        stray = re.match(r"[a-z_-]+:\S" if opens_in_prose else r"[a-z_-]+:", loose)
        if not first or first[0] not in unused or stray:
            known = (
                f"Its options are {listed(list(names), most=25)}." if first else "It takes none."
            )
            raise Refusal(f"“{loose[:40]}” is not an option of this command. {known}")
        starts.insert(0, (first[0], 0, 0))
    ends = [start for _, start, _ in starts[1:]] + [len(text)]
    return {name: text[at:end].strip() for (name, _, at), end in zip(starts, ends, strict=False)}


def read_options(
    spec: Spec, text: str, server: Server, uploads: Uploads | None
) -> dict[str, object]:
    """Read a command's options, and convert each value to its type."""
    options = {option["name"]: option for option in spec.get("options", [])}
    typed = split_options(text, options)
    for name, option in options.items():
        if typed.get(name) == "" or (option.get("required") and name not in typed):
            raise Refusal(f"{name}: needs a value. {option['description']}.")
    return {name: _value(options[name], value, server, uploads) for name, value in typed.items()}


def _value(option: Spec, text: str, server: Server, uploads: Uploads | None) -> object:
    name, kind = option["name"], Kind(option["type"])
    if choices := {str(it["value"]): it["value"] for it in option.get("choices") or ()}:
        if choices.keys() == {"on", "off"} and fold(text) in _TRUTH:
            return "on" if _TRUTH[fold(text)] else "off"
        if fold(text) not in choices:
            raise Refusal(f"{name}: takes {listed(list(choices), 'or', 25)}, not “{text[:40]}”.")
        return choices[fold(text)]
    if kind in (Kind.integer, Kind.number):
        return _number(option, text, whole=kind is Kind.integer)
    if kind is Kind.boolean:
        if fold(text) not in _TRUTH:
            raise Refusal(f"{name}: takes true or false, not “{text[:40]}”.")
        return _TRUTH[fold(text)]
    if kind is Kind.attachment:
        return read_file(text, uploads)
    if kind is Kind.user:
        return server.member(text.removeprefix("@"))
    return server.with_mentions(text)


def _number(option: Spec, text: str, *, whole: bool) -> float:
    low, high = option.get("min_value"), option.get("max_value")
    if re.fullmatch(r"[+-]?[0-9]{1,16}" + ("" if whole else r"(\.[0-9]+)?"), text):
        number = int(text) if whole else float(text)
        if (-_LARGEST if low is None else low) <= number <= (_LARGEST if high is None else high):
            return number
    limits = ("" if low is None else f" from {low}") + ("" if high is None else f" to {high}")
    kind = "whole number" if whole else "number"
    raise Refusal(f"{option['name']}: takes a {kind}{limits}, not “{text[:40]}”.")


def read_file(typed: str, uploads: Uploads | None) -> File:
    """Look a file's name up in `uploads`. Only if that is None is the name read as a local path."""
    name = typed if typed in (uploads or ()) else typed.strip().strip("\"'")
    if uploads is not None:
        if name not in uploads:
            raise Refusal(f"{name[:80]} cannot be attached: choose it with the + button first.")
        return name, uploads[name]
    try:
        path = Path(name).expanduser()
        return path.name, path.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise Refusal(f"{name} cannot be attached: {getattr(error, 'strerror', error)}.") from None

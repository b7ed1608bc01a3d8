"""Draw Discord's messages in a terminal."""

import re

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.style import Style
from rich.text import Text

from bot.practice.posts import Post
from bot.practice.table import Result

_TOKEN = re.compile(r"\\([^\w\s]|_)|`([^`]+)`|(\*\*|~~|__)|(.)")
_STYLES = {"**": Style(bold=True), "~~": Style(strike=True, dim=True), "__": Style(underline=True)}


def markdown(source: str) -> Text:
    drawn, fenced = [], False
    for line in source.splitlines():
        if line == "```":
            fenced = not fenced
        elif fenced:
            drawn.append(Text(f"  {line}", "cyan"))
        elif line.startswith("-# "):
            drawn.append(_inline(f"   {line[3:]}", "dim"))
        else:
            drawn.append(_inline(re.sub("^> ", "▎ ", line), ""))
    return Text("\n").join(drawn)


def _inline(line: str, base: str) -> Text:
    text = Text(style=base)
    open_marks: set[str] = set()
    for escaped, code, mark, letter in _TOKEN.findall(line):
        if mark:
            open_marks ^= {mark}
        else:
            style = Style.chain(
                Style(color="cyan" if code else None), *map(_STYLES.__getitem__, open_marks)
            )
            text.append(escaped or code or letter, style)
    return text


def draw(console: Console, result: Result) -> None:
    # The reply goes last, so that a question stands right above the prompt.
    for post in sorted(result.messages, key=lambda post: not post.edited):
        if not post.only_controls:
            console.print(_post(post))
    if result.note:
        console.print(markdown(result.note))


def _post(post: Post) -> RenderableType:
    parts: list[RenderableType] = [markdown(text) for text in (post.text, post.panel) if text]
    if post.footer:
        parts.append(Text(post.footer, "dim"))
    if post.buttons:
        labels = (f" {label} ".replace(" ", "\u00a0") for label in post.buttons)
        parts.append(Text(" ").join(Text(f"[{label}]", "reverse") for label in labels))
    for placeholder, options in post.selects.items():
        parts.append(Text(f"▾ {placeholder}  choose: {' | '.join(options)}", "dim"))
    parts += [Text(f"Attached: {path}", "cyan") for path in post.files]
    remarks = ["only you see this"] if post.private else []
    if post.edited:
        remarks.append("edited")
    colour = "yellow" if post.panel else "magenta" if post.private else "blue"
    return Panel(
        Group(*parts), title=", ".join(remarks) or None, title_align="right", border_style=colour
    )

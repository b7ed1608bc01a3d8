"""Escapes what users typed, and keeps text within Discord's limits."""

import re
from collections.abc import Iterable, Sequence

from bot.dice import MARKDOWN, Style
from bot.rules.sheets.names import listed

CONTENT = 2000
DESCRIPTION = 4096
"""Discord allows this many characters in a message's text and in an embed's description."""

_MARKUP = re.compile(
    r"[\\*_~`|\[\]<>@]|:(?=//|[\w+-]+:)|^[#+-]|(?:(?<=^\d)|(?<=^\d\d))\.(?= )"
    r"|(?<![^\s(])/(?=[a-z])",
    re.M,
)
# These match a quotation, a list of names to choose from, or else the escaped slash of a command.
_QUOTED_OR_COMMAND = re.compile(r"(“.*?”|(?:Did you mean|Choose from) .*?[.?](?= |$))|\\(/)")
_ESCAPED_OR_MARKUP = re.compile(r"\\([^\w\s]|_)|\*\*|__|^-# ", re.M)


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def escape_advice(text: str) -> str:
    """Escape a refusal or a note, but let the commands that it advises become mentions.

    Such a text starts with the cause, in which any word may be a user's. The advice comes after.
    """
    cause, *advice = re.split(r"(?<=[.;]) ", escape(text), maxsplit=1)
    if cause.count("“") > cause.count("”"):
        return escape(text)
    unescaped = (_QUOTED_OR_COMMAND.sub(r"\1\2", part) for part in advice)
    return " ".join([cause, *unescaped])


def plain(markdown: str) -> str:
    """Remove the bot's own Markdown from text, for a place that cannot show it."""
    return _ESCAPED_OR_MARKUP.sub(lambda match: match[1] or "", markdown)


DICE = Style(MARKDOWN.bold, MARKDOWN.struck, escape)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def names(texts: Sequence[str], most: int = 6) -> str:
    return listed([escape(text) for text in texts], most=most)


def mentions(user_ids: Iterable[int], most: int = 20) -> str:
    """Mention each member once. Id 0 stands for a member whose data was deleted, and is skipped.

    A mention may show as a raw id unless it pings and is outside an embed.
    """
    return " ".join([f"<@{user}>" for user in dict.fromkeys(user_ids) if user][:most])


def mentioned(markdown: str) -> list[int]:
    """Return the members whom the bot's text mentions. Escaped text never holds a mention."""
    return [int(member) for member in re.findall(r"<@(\d+)>", markdown)]


def counted(number: int, thing: str, several: str | None = None) -> str:
    return f"{number:,} {thing if number == 1 else several or f'{thing}s'}"


def signed(number: int) -> str:
    return f"{'+' if number >= 0 else '−'}{abs(number)}"


def length(text: str) -> int:
    """Count UTF-16 units, which is the strictest way in which Discord could measure text."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    cut = text.encode("utf-16-le", "surrogatepass")[: (limit - 1) * 2]
    return cut.decode("utf-16-le", "ignore").rstrip("\\") + "…"


def paginate(blocks: Iterable[str], limit: int, most: int = 1000) -> list[list[str]]:
    """Split blocks of text into pages of at most `limit` characters and `most` blocks.

    Room is left for a line break after each block. A block that is longer than a page is clipped.
    """
    pages: list[list[str]] = [[]]
    used = 0
    for block in blocks:
        block = clip(block, limit)
        if pages[-1] and (used + length(block) > limit or len(pages[-1]) == most):
            pages.append([])
            used = 0
        pages[-1].append(block)
        used += length(block) + 1
    return pages

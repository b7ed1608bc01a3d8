"""Removes the marks of Markdown, HTML, Obsidian and Foundry from a cell or a line."""

import html
import re

from bot.importers.files.text import one_line

_ANY_MARK = re.compile(r"[*_`<&\[\\{]")
_STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # These two are rolls on another table, in Obsidian and in Foundry.
        (r"`dice: ?\[\[([^][^#|]{1,100})[^`]{0,100}`", r"[\1]"),
        (r"@(?:UUID\[[\w.-]{0,200})?RollTable[^]]{1,100}\]\{([^{}]{1,100})\}", r"[\1]"),
        (r"`dice(?:-mod|\+)?: ?([^`|]{1,100})[^`]{0,100}`", r"\1"),
        (r"@\w{1,20}\[[^][]{1,300}\]\{([^{}]{0,300})\}", r"\1"),
        (r"@\w{1,20}\[(?:[^][]{0,300}\.)?([^][.]{1,100})\]", r"\1"),
        (r"!\[[^][]{0,300}\]\([^()]{0,500}\)", ""),
        (r"\{: ?[.#][^{}]{0,100}\}|\{#[\w-]{1,100}\}|\[\^\w+\]", ""),
        (r"\[([^][]{0,300})\]\((?=[^() ]{0,500}[/.#])(?:[^()]|\([^()]{0,99}\)){0,500}\)", r"\1"),
        # This is a link of a wiki. Foundry's rolls look the same, but begin with / or with dice.
        (r"\[\[(?!/|[\d( ]*[dD][\d%])(?:[^][|]{0,300}\|)?([^][]{1,300})\]\]", r"\1"),
        (r"(?i)</?(?:br|p|li|ul|ol|div|h\d|t[rdh]|table|tbody|hr|section)\b[^<>]{0,500}>", " "),
        (r"(?i)</?(?:[abiu]|em|strong|span|su[bp]|small|code|img|font|center)\b[^<>]{0,500}>", ""),
        (r"\*\*|__|`", ""),
        (r"(?<![\w\\])([*_])(?=[^\s*_])([^*_]{1,1000})(?<=[^\s\\])\1(?!\w)", r"\2"),
        (r"\\([^\w\s]|_)|&#\d{8,}", r"\1"),
    )
]


def unmarked(text: str) -> str:
    if _ANY_MARK.search(text):
        for pattern, replacement in _STEPS:
            text = pattern.sub(replacement, text)
        text = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
    return one_line(text)

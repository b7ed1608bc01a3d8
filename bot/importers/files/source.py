"""One file or pasted text, with each view of it that a reader may ask for."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from bot.importers.files.spreadsheets import Row, Worksheet
from bot.importers.files.text import decode
from bot.refusal import Refusal
from bot.rules.sheets.names import listed

LARGEST_FILE = 1024 * 1024
LARGEST_JSON = 4 * LARGEST_FILE
"""JSON is quick to read, and a whole bestiary in it is often over the usual limit."""

# Text that is copied from a chat keeps its code fences and its colour codes.
_CHAT_MARKS = re.compile(r"(?m)^```\w*(?=\r?$)|\x1b\[[0-9;]{0,20}m")
_JSON_OPENING = re.compile(r'\s*(?:\{\s*["}]|\{\s*\w+\s*:|\[\s*[{\]])')
_JSON_COMMENT = re.compile(r"(?m)^[ \t]*//.*")
_STRAY_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[\]},])')


def require_small(size: int, limit: int = LARGEST_JSON) -> None:
    if size > limit:
        raise Refusal(
            "That file is over the limit of 1 MB, or 4 MB for JSON. Split it into smaller ones."
        )


def unreadable_json(cause: str) -> Refusal:
    return Refusal(
        f"That JSON cannot be read: {cause}. It should look like "
        '[{"name": "Ogre", "hp": 20}]. Nothing was saved.'
    )


class Source:
    """Holds a file's bytes or pasted text. Each view is worked out once, when it is first used."""

    def __init__(self, content: bytes | str) -> None:
        self._data = content if isinstance(content, bytes) else b""
        require_small(len(self._data))
        if self._data.startswith(b"\xd0\xcf\x11\xe0"):
            raise Refusal(
                "That is an old .xls or a locked workbook. Save it as plain .xlsx or CSV."
            )
        self.is_workbook = self._data.startswith(b"PK\x03\x04")
        text, self._encoding = "", "utf_8"
        if isinstance(content, str):
            text = content
        elif not self.is_workbook:
            text, self._encoding = decode(content)
        self.fenced_text = re.sub(r"\r\n?", "\n", text)
        """The decoded text with its code fences, which `text` does not have."""
        self.text = _CHAT_MARKS.sub("", text)
        """The decoded text, which is empty for a workbook."""
        if not _JSON_OPENING.match(self.text):
            require_small(len(self._data), LARGEST_FILE)

    @cached_property
    def _all_worksheets(self) -> list[Worksheet]:
        if not self.is_workbook:
            return []
        from bot.importers.files import workbooks  # openpyxl is slow to import.

        return workbooks.worksheets(self._data)

    @property
    def worksheets(self) -> list[list[Row]]:
        """The rows of each visible worksheet. The list is empty if the file is not a workbook."""
        return [sheet.rows for sheet in self._all_worksheets if not sheet.hidden]

    @property
    def worksheet_titles(self) -> list[str]:
        """The title of each visible worksheet, in the same order."""
        return [sheet.title for sheet in self._all_worksheets if not sheet.hidden]

    def hidden_notes(self) -> list[str]:
        """Name the hidden worksheets, since they are not read."""
        titles = [f"“{sheet.title}”" for sheet in self._all_worksheets if sheet.hidden]
        return [f"Hidden worksheets are passed over: {listed(titles)}."] if titles else []

    @cached_property
    def json(self) -> Any:
        """The JSON, or None for other text. JSON Lines, comments and stray commas are accepted."""
        uncommented = _JSON_COMMENT.sub("", self.text)
        if not _JSON_OPENING.match(uncommented):
            return None
        as_list = f"[{','.join(filter(str.strip, self.text.splitlines()))}]"
        problems = []
        for attempt in (self.text, as_list, _STRAY_COMMA.sub(r"\1", uncommented)):
            try:
                return json.loads(attempt, strict=False)
            except (ValueError, RecursionError) as error:
                problems.append(str(error)[:100])
        raise unreadable_json(problems[0])

    def encoding_notes(self, names: Iterable[str]) -> list[str]:
        """Warn if the file is not Unicode, and show one of the `names` or words as it was read."""
        if self._encoding.startswith("utf"):
            return []
        words = (*names, *re.split(r'[\t\r\n ,;|"]', self.text))
        sample = next((word for word in words if not word.isascii()), "")
        return [
            f"The file is read as {self._encoding.replace('cp', 'Windows-')}, which gives "
            f"“{sample[:40]}”. If that is wrong, save it as UTF-8 (in Excel: Save As, CSV UTF-8) "
            "and import it again."
        ]

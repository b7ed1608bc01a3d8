"""Works out which personal text is one member's, and takes it out of stored documents.

Text carries no author. It is a member's if their command stored it, if it is on a fighter that they
added or owned, or if it is on a sheet or an ability that they have saved.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any

import msgspec
from msgspec import Struct

from bot.importers.starter_abilities import starter_abilities
from bot.rules.sheets.sheet import PERSONAL_FIELDS
from bot.services.privacy.personal_fields import BELONGINGS, DIGESTS, WRITTEN, Spot, parsed, spots

Word = tuple[str, str]
"""A JSON key and the text that is stored under it."""

KEYS = (*WRITTEN, *DIGESTS, *BELONGINGS)
KEYS_TO_READ = (*KEYS, "last_id", "hidden")
"""An entry without any of these keys holds no personal text, and adds no fighter."""

_BETWEEN_NOTES = "; "
_MOST_PARTS = 30
_SHIPPED = {("text", each.text) for starter in starter_abilities().values() for each in starter}


class Words(Struct):
    """A member's personal text."""

    own: set[Word] = set()
    """What is on their characters, NPCs and saved sheets. Another player's PC may have the same
    text by chance, and keeps it."""
    written: set[Word] = set()
    """What their commands wrote. It is deleted on other players' PCs too."""

    def add(self, other: "Words") -> None:
        self.own |= other.own
        self.written |= other.written


class Traces:
    """What a member has left in one fight or party. Read its entries in order, then its state."""

    def __init__(self, user_id: int) -> None:
        self.user_id = user_id
        self.words = Words()
        self.gifts: dict[int, set[Word]] = {}
        """What they wrote on saved sheets through this fight or party, by the id of the sheet."""
        self.fighter_ids: set[str] = set()
        """The ids of the fighters that they have owned."""
        self._owned: set[str] = set()
        self._added_by: dict[str, object] = {}
        self._first_to_hide: object = None
        self._by_others: set[Word] = set()
        self._names: set[str] = set()
        self._quotes: set[tuple[str, Word]] = set()

    def read_entry(self, body: str, caused_by: int) -> None:
        entry = parsed(body)
        if entry.get("kind") in ("command", "answer"):
            self._note_added(entry.get("back"), entry.get("user"))
            self._note_gifts(entry)
        self._read(spots(entry, _author(entry, caused_by, self.user_id)))

    def read_state(self, state: str) -> None:
        record = parsed(state)
        for order in _objects(record.get("waiting")):
            self._note_gifts(order)
        self._read(spots(record))
        # A quote of their character's text may be its only copy, if they have changed it since.
        self.words.own |= {word for name, word in self._quotes if name in self._names} - _SHIPPED

    def _note_added(self, back: object, user: object) -> None:
        """Note who added fighters. The patch that undoes such a command deletes them."""
        for patch in _objects(back):
            if patch.get("hidden") == []:
                # This patch deletes all the hidden fighters, and so does not give their ids.
                self._added_by = {key: by for key, by in self._added_by.items() if _is_seen(key)}
                self._first_to_hide = user
            for fighters in _objects([patch.get("fighters"), patch.get("hidden")]):
                added = {key for key, change in fighters.items() if change == []}
                self._added_by |= dict.fromkeys(added, user)
                # After an undo, an id is given out again.
                self._owned -= added

    def _note_gifts(self, command: dict[str, Any]) -> None:
        if command.get("user") == self.user_id:
            for change in _objects(command.get("changes")):
                match change:
                    case {"account": ["sheet", int(sheet_id)], "before": old, "after": new}:
                        gift = words_in({"": new}) - words_in({"": old})
                        self.gifts.setdefault(sheet_id, set()).update(gift)
                        self.words.written |= gift

    def _read(self, found: Iterable[Spot]) -> None:
        for spot in found:
            place, word = spot.place, (spot.key, spot.text)
            if place.owner == self.user_id and place.fighter_id:
                self._owned.add(place.fighter_id)
                self.fighter_ids.add(place.fighter_id)
                self._names.add(str(place.name))
            if place.is_quote and spot.text:
                self._quotes.add((str(spot.holder.get("name")), word))
            if not spot.text or spot.key in BELONGINGS or place.is_quote or word in _SHIPPED:
                continue
            if place.owner == self.user_id:
                self.words.own.add(word)
            elif spot.key in DIGESTS:
                continue
            elif place.fighter_id:
                self._read_fighter(place.fighter_id, place.owner, word)
            elif place.author == self.user_id and not place.owner:
                self.words.written.add(word)
            elif place.author is not None:
                self._by_others.add(word)

    def _read_fighter(self, fighter_id: str, owner: int | None, word: Word) -> None:
        """Judge the text on a fighter who is not the member's own, or is no longer."""
        if word in self._by_others:
            return
        unknown = None if _is_seen(fighter_id) else self._first_to_hide
        if fighter_id in self._owned:
            self.words.written.add(word)
        elif not owner and self._added_by.get(fighter_id, unknown) == self.user_id:
            self.words.own.add(word)


def words_in(document: dict[str, Any]) -> set[Word]:
    """Return all the free text in a document, except quotes and the text that the bot ships."""
    found = (spot for spot in spots(document) if not spot.place.is_quote)
    return {(spot.key, spot.text) for spot in found if spot.key in WRITTEN and spot.text} - _SHIPPED


class Eraser(Struct):
    """Takes a member's text out of the documents of one fight or party, or out of a sheet."""

    user_id: int
    words: Words
    fighter_ids: set[str] = set()
    """The ids of the fighters that they have owned there."""
    title: str = ""
    """What replaces a title."""

    def cleaned(self, stored: str, caused_by: int | None = None) -> str:
        """Return the document without the text. `caused_by` is the member who caused an entry."""
        document, changed = parsed(stored), False
        for spot in spots(document, _author(document, caused_by, self.user_id)):
            if spot.value and (value := self._left_of(spot)) != spot.value:
                spot.set(value)
                changed = True
        return msgspec.json.encode(document).decode() if changed else stored

    def _left_of(self, spot: Spot) -> object:
        place, key = spot.place, spot.key
        if key in BELONGINGS:
            was_theirs = place.in_patch and place.fighter_id in self.fighter_ids
            return type(spot.value)() if place.owner == self.user_id or was_theirs else spot.value
        # Another member may have written the same text. A title, though, is copied from a party.
        if place.author not in (None, 0, self.user_id) and not place.is_quote and key != "title":
            return spot.value
        on_another_pc = place.owner not in (None, 0, self.user_id)

        def is_theirs(text: str) -> bool:
            word = key, text
            return word in self.words.written or (word in self.words.own and not on_another_pc)

        if is_theirs(spot.text):
            return self.title if key == "title" else ""
        return (
            _without(spot.text, is_theirs) if spot.text and key in PERSONAL_FIELDS else spot.value
        )


def _without(text: str, is_theirs: Callable[[str], bool]) -> str:
    """Drop a member's part of notes that several commands added to, one after the other."""
    parts, join = text.split(_BETWEEN_NOTES, _MOST_PARTS), _BETWEEN_NOTES.join
    runs = combinations(range(len(parts) + 1), 2)
    for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
        if is_theirs(join(parts[start:end])):
            return _without(join(parts[:start] + parts[end:]), is_theirs)
    return text


def _author(entry: dict[str, Any], caused_by: int | None, user_id: int) -> int | None:
    """Return whose the entry's events are. Those of an edit quote the sheet of its player."""
    edits_theirs = any(change.get("owner") == user_id for change in _objects(entry.get("changes")))
    return user_id if edits_theirs else caused_by


def _is_seen(fighter_id: str) -> bool:
    """Return whether this id is of a visible fighter. Hidden ones are numbered from a billion."""
    return len(fighter_id) < len("1000000000")


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Yield the value if it is an object, or the objects in it if it is a list."""
    return (
        each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)
    )

"""The action and the events that put changes to saved sheets into a log."""

from msgspec.structs import replace

from bot.rules import lasting
from bot.rules.actions import Action, handles
from bot.rules.changes import Change
from bot.rules.events import Event
from bot.rules.referee import Referee
from bot.rules.sheets import differences
from bot.rules.sheets.goods import Goods
from bot.rules.sheets.sheet import Character
from bot.rules.tagged import AnyOf


class Note(Action):
    """Tells of changes that the session makes to saved sheets."""

    # In quotes, so that the union is built on first use, when all features are loaded.
    events: "list[AnyOf[Event]]"
    edits: list[Change] = []
    """The edits among those changes. A character who is in the fight gets them there too."""


class GearChanged(Event):
    """Someone gained, lost or was given coins and gear. An empty name is the party's pack."""

    holder: str
    goods: Goods
    giver: str | None = None
    rolls: list[tuple[str, int]] = []


class CoinsSplit(Event):
    names: list[str]
    share: dict[str, int]


class PursesNow(Event):
    """The new coin totals of each character or party pack whose coins a command changed."""

    purses: list[tuple[str, dict[str, int]]]


class XpShared(Event):
    names: list[str]
    share: int
    ready: list[tuple[str, int, int, int]] = []
    """For each who can now gain a level: their name, sheet id and level, and the XP it takes."""


class Died(Event):
    names: list[str]
    players: bool = False
    """Whether any of them is a PC, whose player may want a new character."""


class ChangeSkipped(Event):
    """Part of a change was left out, because a sheet was deleted or has been edited since."""

    name: str
    fields: list[str] = []
    """The fields that keep their newer values. It is empty if the sheet is gone."""


def edited(now: Character, before: Character, after: Character) -> tuple[Character, list[str]]:
    """Return `now` with the edit applied, and the fields that keep their newer values."""
    character, kept = differences.merged(now, before, after)
    if now.harm == before.harm and now.sheet.hp == before.sheet.hp:
        harm = lasting.capped(character.sheet, lasting.shifted(now.harm, before.harm, after.harm))
    else:
        harm = lasting.fitted(now.harm, now.sheet, character.sheet)
    return replace(character, harm=harm), kept


@handles(Note)
def note(ref: Referee, action: Note) -> None:
    for event in action.events:
        ref.tell(event)
    # A party's members are made again from their sheets.
    fighters = () if ref.fight.between else ref.fight.fighters.values()
    by_sheet = {fighter.origin.id: fighter for fighter in fighters if fighter.origin}
    for change in action.edits:
        if (fighter := by_sheet.get(change.account.id)) and change.before and change.after:
            sheet = differences.merged(fighter, change.before, change.after)[0].sheet
            fighter.harm, fighter.sheet = lasting.fitted(fighter.harm, fighter.sheet, sheet), sheet
            fighter.dropped = [name for name in fighter.dropped if name in sheet.arsenal]
            if sheet.dead:
                ref.take_down(fighter, "out")

"""Adding several kinds of foe with one action, and giving foes another sheet."""

from copy import deepcopy

from msgspec.structs import replace

from bot.dice import parse_amount
from bot.rules.actions import Action, Enlist, Remove, handles
from bot.rules.events import Counted, Event
from bot.rules.field import roster
from bot.rules.referee import Referee
from bot.rules.sheets.names import LONGEST_NAME, fold, same_as, split_number
from bot.rules.sheets.sheet import Character


class Encounter(Action):
    """Several groups join together, so that one undo takes them all away."""

    previewed = True

    groups: list[Enlist]
    hidden: bool = False
    instead_of: list[str] = []
    """The names of fighters who leave first."""


class SwapSheet(Action):
    command = "fight edit"
    keeps_hidden = True
    previewed = True

    fighters: list[str]
    monster: Character


class SheetSwapped(Event):
    names: list[str]
    monster: str


@handles(Encounter)
def encounter(ref: Referee, action: Encounter) -> None:
    if action.instead_of:
        roster.remove(ref, Remove(action.instead_of))
    for group in action.groups:
        count = group.count
        if group.count_dice:
            roll = ref.roll_amount(parse_amount(group.count_dice))
            ref.tell(Counted(roll))
            count = max(1, min(roll.total, roster.MOST_FIGHTERS))
        character = _with_free_name(ref, group.character) if count == 1 else group.character
        for done in range(0, count, roster.MOST_AT_ONCE):
            batch = min(count - done, roster.MOST_AT_ONCE)
            roster.enlist(ref, replace(group, character=character, count=batch, count_dice=None))


def _with_free_name(ref: Referee, character: Character) -> Character:
    """Call a single newcomer `Ogre 2` if there is an `Ogre`, and no group to number it into."""
    name, names = character.name, ref.fight.names
    groups = {fold(stem) for stem, number in map(split_number, names) if number}
    if same_as(name, names) and fold(name) not in groups:
        return replace(character, name=f"{name[: LONGEST_NAME - 2]} 2")
    return character


@handles(SwapSheet)
def swap_sheet(ref: Referee, action: SwapSheet) -> None:
    """Give the fighters the monster's sheet. They keep their places and the harm they took."""
    for fighter in ref.fight.all_named(action.fighters):
        had_hp, had_wounds = fighter.hp, fighter.wounds
        fighter.sheet, fighter.dropped = deepcopy(action.monster.sheet), []
        fighter.bear(fighter.harm)
        # A swap neither fells a fighter nor raises one.
        sheet, harm = fighter.sheet, fighter.harm
        harm.hp = min(harm.hp, sheet.hp - 1) if had_hp else sheet.hp
        harm.wounds = min(harm.wounds, sheet.wounds - 1) if had_wounds else sheet.wounds
    ref.tell(SheetSwapped(action.fighters, action.monster.name))

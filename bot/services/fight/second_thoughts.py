"""The two corrections that the reply to `/fight add` offers as buttons."""

from msgspec.structs import replace

from bot.importers import stock
from bot.refusal import Refusal
from bot.rules.actions import Enlist
from bot.rules.field.encounters import Encounter, SwapSheet
from bot.rules.fight import Fighter
from bot.rules.sheets.names import split_number
from bot.rules.sheets.options import new_character
from bot.rules.sheets.sheet import Character
from bot.services.fight.foe_names import stock_monster
from bot.services.session.access import Access

_CHANGED = "Those fighters have changed or left since then, so nothing changed."


def _npcs(access: Access, hidden: bool) -> list[Fighter]:
    access.require_gm("change NPCs")
    fighters = access.hidden if hidden else access.fight.fighters.values()
    return [fighter for fighter in fighters if fighter.owner is None and not fighter.origin]


def swap_in_stock(access: Access, name: str, hidden: bool) -> SwapSheet:
    """Give a stock monster's sheet to the NPCs of its name who still have the default numbers."""
    default = new_character(name, {}, pc=False).sheet
    meant = [
        fighter.name
        for fighter in _npcs(access, hidden)
        if fighter.sheet == default and stock_monster(split_number(fighter.name)[0]) == name
    ]
    if not meant:
        raise Refusal(_CHANGED)
    return SwapSheet(meant, stock.monster(name, access.fight.system))


def one_for_each(access: Access, fighter_id: int, hidden: bool, each_hp: list[int]) -> Encounter:
    """Replace one NPC with a group, which has one member for each number of hit points."""
    fight = access.fight
    one = next((npc for npc in _npcs(access, hidden) if npc.id == fighter_id), None)
    if not one or one.hp != each_hp[0]:
        raise Refusal(_CHANGED)
    master = (fight.fighters | fight.hidden).get(one.master or 0)
    group = Enlist(
        Character(split_number(one.name)[0], one.sheet), len(each_hp), one.side, one.area
    )
    group = replace(group, master=master.name if master else None)
    return Encounter([replace(group, fixed_hp=True, hit_points=each_hp)], hidden, [one.name])

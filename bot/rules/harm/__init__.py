"""The ways of being harmed. Each is given a blow whose amount is settled, and lands it."""

from bot.rules.fight import Fight
from bot.rules.harm.armor import ArmorDice
from bot.rules.harm.hit_points import HitPoints
from bot.rules.harm.stagger import Stagger
from bot.rules.harm.way import Blow, Way
from bot.rules.sheets.sheet import Character

__all__ = ["WAYS", "Blow", "Way", "way_of"]

WAYS: dict[str, Way] = {"stagger": Stagger(), "hp": HitPoints(), "armor": ArmorDice()}


def way_of(fight: Fight, fighter: Character) -> Way:
    return WAYS[fighter.sheet.system or fight.system]

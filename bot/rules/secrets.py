"""Whose numbers the players may know under `secrets:on`."""

from bot.rules.fight import Fight, Fighter
from bot.rules.sheets.sheet import Harm, Sheet

PLAYERS_SIDE = "party"
"""The side whose NPCs a player may roll for and look at, even with `secrets:on`."""


def is_known(fight: Fight, fighter: Fighter) -> bool:
    """Return whether a player runs this fighter, or it is a hireling on the players' side."""
    is_loyal_hireling = fighter.origin is not None and fighter.side == PLAYERS_SIDE
    return is_loyal_hireling or bool(fight.players(fighter))


def as_players_see(fight: Fight) -> Fight:
    """Return a copy of the fight in which the secret NPCs are unhurt and have default sheets."""
    seen = fight.copy()
    for fighter in seen.fighters.values():
        if not is_known(seen, fighter):
            fighter.sheet, fighter.harm = Sheet(system=fighter.sheet.system), Harm()
    return seen

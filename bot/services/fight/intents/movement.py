"""Turns commands for moving, engaging and fleeing into actions for the rules."""

from bot.rules import actions
from bot.rules.sheets.names import checked
from bot.services.session.access import Access


def move(access: Access, area: str, fighter: str | None, alone: bool) -> actions.Move:
    movers = access.own_many(fighter, "fighter")
    return actions.Move(movers.names, checked(area, "An area's name"), alone, movers.grouped)


def engage(access: Access, target: str, by: str | None) -> actions.Engage:
    other = access.one(target)
    return actions.Engage(access.own(by).name, other.name)


def disengage(access: Access, by: str | None) -> actions.Disengage:
    return actions.Disengage(access.own(by).name)


def hold(access: Access, by: str | None) -> actions.Hold:
    return actions.Hold(access.own(by).name)


def flee(access: Access, by: str | None, surrender: bool) -> actions.Flee:
    quitters = access.own_many(by)
    return actions.Flee(quitters.names, surrender, quitters.grouped)

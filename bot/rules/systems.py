"""The fights' systems: how attacks are rolled, and whether there are rounds."""

from collections.abc import Collection

from bot.rules.attacks import d20, two_d6
from bot.rules.fight import Fight
from bot.rules.harm import HARM_MODELS
from bot.rules.house_rules import HouseRules
from bot.rules.referee import System
from bot.rules.sheets.sheet import Sheet

SYSTEMS: dict[str, System] = {
    system.name: system
    for system in (
        System(
            "stagger",
            "no hit points: one hit staggers you, the next can take you out",
            d20.attack,
            has_rounds=True,
            unit="points",
        ),
        System(
            "hp",
            "hit points, with minions who take their master's blows",
            d20.attack,
            has_rounds=True,
            unit="points",
        ),
        System(
            "armor",
            "2d6 attacks, wounds, and armor dice that break",
            two_d6.attack,
            has_rounds=False,
            unit="wounds",
        ),
    )
}

# These are the fields of a sheet that some system has no use for, under the systems that use them.
_D20_FIELDS = {"ac", "attack", "damage", "bonus", "save"}
_OWN_FIELDS = {
    "stagger": {"hd", *_D20_FIELDS},
    "hp": {"hp", "hit_dice", *_D20_FIELDS},
    "armor": {"wounds", "armor", "resilience", "size", "proficient"},
}


def in_play(fight: Fight) -> set[str]:
    """Return the fight's own system, and those by which any of its fighters are harmed."""
    return {fight.system, *map(fight.system_of, fight.fighters.values())}


def unused_fields(systems: Collection[str]) -> set[str]:
    """Return the fields of a sheet that a table with only these systems has no need to see.

    A table that has no system yet sees every field.
    """
    used = {field for system in systems or SYSTEMS for field in _OWN_FIELDS[system]}
    return {field for fields in _OWN_FIELDS.values() for field in fields} - used


def unused_on(sheet: Sheet, system: str | None) -> set[str]:
    """Return the unused fields of one sheet, which may name a system of its own for harm."""
    return unused_fields({system, sheet.system or system} if system else ())


def rules_in_force(fight: Fight) -> list[str]:
    """Return the house rules that have an effect on this fight and its fighters."""
    harmed = in_play(fight)
    idle = {
        rule
        for name, model in HARM_MODELS.items()
        if name not in harmed
        for rule in model.house_rules
    }
    idle |= {"partial", "blow"} if SYSTEMS[fight.system].has_rounds else {"initiative", "pass"}
    return [rule for rule in HouseRules().spelled if rule not in idle]


def never_read(fight: Fight, system: str) -> set[str]:
    """Return the sheet options that have no effect in this fight on a fighter of that system."""
    unread = {option for model in HARM_MODELS.values() for option in model.reads} - {
        *HARM_MODELS[system].reads
    }
    return unread | ({"proficient"} if SYSTEMS[fight.system].has_rounds else {"ac", "attack"})

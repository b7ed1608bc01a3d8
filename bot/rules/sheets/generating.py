"""Rolls a new character of level 1."""

from bisect import bisect_left
from typing import Literal

from bot.dice import STATS, DiceSource
from bot.rules.sheets.classes import CLASSES, modifier_of, nearest_class
from bot.rules.sheets.options import SUFFIXES, new_character
from bot.rules.sheets.sheet import Character, Options

Game = Literal["classic", "dungeons"]


def generate(name: str, class_name: str, game: Game, dice: DiceSource) -> Character:
    def total(count: int) -> int:
        return sum(dice.roll(6) for _ in range(count))

    table = CLASSES[nearest_class(class_name) or "fighter"]
    options: Options = {"class": class_name, "level": 1, "arts": table.arts}
    if game == "classic":
        options["scores"] = {stat: total(3) for stat in STATS}
        options |= {stat: modifier_of(score) for stat, score in options["scores"].items()}
        options["hp"] = max(1, dice.roll(table.hit_die) + options["con"])
        options["gp"] = total(3)
    else:
        options |= {stat: bisect_left((6, 9, 11), total(2)) for stat in STATS}
        options["sp"] = 60
    options |= {"ac": table.ac + options["dex"], "armor": table.armor, "shield": table.shield}
    for suffix, (weapon, damage) in zip(SUFFIXES, table.weapons.items(), strict=False):
        options |= {f"weapon{suffix}": weapon, f"damage{suffix}": damage}
        options[f"proficient{suffix}"] = True
    if options["weapon"] == "fists":
        options["size"] = "serious"
    return new_character(name, options, pc=True)

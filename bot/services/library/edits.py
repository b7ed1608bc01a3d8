"""The ways in which a command changes a saved sheet, whoever owns it."""

import re
from collections.abc import Callable, Mapping
from copy import deepcopy

from bot.importers.stat_lines.command_options import read_character, read_sheet
from bot.importers.stat_lines.monsters import NO_ATTACK
from bot.refusal import Refusal
from bot.rules.effects.abilities import give
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.amounts import average
from bot.rules.sheets.names import fighters_name, find
from bot.rules.sheets.options import amend
from bot.rules.sheets.sheet import Character
from bot.rules.sheets.skills import set_skill
from bot.rules.sheets.weapons import FISTS

Edit = Callable[[Character], list[str]]
"""Changes a character, and returns notes on how the command was understood."""

_WEAPON_AND_DICE = re.compile(r"(.+?)[ ,:(]+(\d*d\d[^()]*)\)?", re.I)
_SKILL_AND_DICE = re.compile(r"(.+?)(?: *[:=] *| +(?=\d|d\d|d%))(.+)", re.I)
_HARM_LOST = (
    "⚠️ the sheet now has less to lose than was lost or broken, so the rest of that harm is gone, "
    "and changing it back will not restore it"
)


def by_options(typed: Mapping[str, object], *, pc: bool, rename: str | None = None) -> Edit:
    def edit(character: Character) -> list[str]:
        sheet, harm = character.sheet, deepcopy(character.harm)
        reading = read_character(typed, sheet) if pc else read_sheet(typed, sheet.arsenal)
        amend(character, reading.options)
        character.name = fighters_name(rename) if rename else character.name
        notes = [note for note in reading.notes if note != NO_ATTACK]
        return notes if character.harm == harm else [*notes, _HARM_LOST]

    return edit


def of_weapon(typed: Mapping[str, object], remove: bool, *, pc: bool) -> Edit:
    """Add, change or remove a weapon. The weapon in hand stays in hand unless it is removed."""

    def edit(character: Character) -> list[str]:
        sheet, in_hand, how_read = character.sheet, character.sheet.weapon, []
        if remove:
            owned = [weapon.name for weapon in sheet.weapons]
            gone = find(str(typed["weapon"]), owned, f"weapon of {character.name}'s")
            sheet.weapons = [weapon for weapon in sheet.weapons if weapon.name != gone] or [FISTS]
            sheet.routine = [attack for attack in sheet.routine if attack.name != gone]
            sheet.weapon = sheet.weapons[0].name
            character.bear(character.harm)
        else:
            how_read = by_options(typed, pc=pc)(character)
            sheet.weapon = in_hand
        if sheet.routine:
            sheet.weapon = max(sheet.routine, key=lambda attack: average(attack.damage)).name
        return how_read

    return edit


def of_skill(skill: str, dice: str | None, remove: bool) -> Edit:
    def edit(character: Character) -> list[str]:
        set_skill(character, skill, dice, remove)
        return []

    return edit


def of_ability(ability: Ability, remove: bool) -> Edit:
    def edit(character: Character) -> list[str]:
        give(character, ability, remove)
        return []

    return edit


def form_options(boxes: Mapping[str, str]) -> dict[str, str]:
    """Return a form's boxes as sheet options. The box for a weapon may have its dice too."""
    options = {key: text for key, text in boxes.items() if key != "skill"}
    if both := _WEAPON_AND_DICE.fullmatch(options.get("weapon", "").strip()):
        options |= {"weapon": both[1], "damage": both[2]}
    return options


def by_form(boxes: Mapping[str, str]) -> Edit:
    def edit(character: Character) -> list[str]:
        notes = by_options(form_options(boxes), pc=True)(character)
        if "skill" in boxes:
            both = _SKILL_AND_DICE.fullmatch(boxes["skill"].strip())
            if not both:
                raise Refusal("Give a skill's name and then its roll, as in Listen: 2-in-6.")
            set_skill(character, both[1], both[2], remove=False)
        return notes

    return edit


def to_descending(ac: int) -> Edit:
    """Read an armor class again as a descending one, unless it has changed since it was typed."""

    def edit(character: Character) -> list[str]:
        if character.sheet.ac != ac:
            raise Refusal(f"{character.name}'s armor class is no longer {ac}, so nothing changed.")
        character.sheet.ac = 19 - ac
        return [f"AC {ac} descending is {19 - ac}"]

    return edit

"""A skill is a roll that a character has saved under a name, such as `2-in-6` for Listen."""

import re
from contextlib import suppress

from bot.dice import STATS, Command, DiceError, SeededDice, parse, refuse_hidden_modifier, roll
from bot.dice.scores import score_key
from bot.refusal import Refusal
from bot.rules.sheets.names import checked, find, fold, having_word, matching, same_as
from bot.rules.sheets.sheet import FIELDS, MOST_SKILLS, Character, Sheet

_LONGEST_ROLL = 200
_MOST_ROLLS = 10
_MOST_DICE = 100
_SCORE_PER_DEBILITY = 2
_STAT_NAMES = {name: stat for stat in STATS for name in (stat, *FIELDS[stat].aliases)}
_THIEF_WORDS = {"move silently": "sneak", "hear noise": "listen"}


def roll_stats(character: Character) -> dict[str, int]:
    """Return what a roll can name: each modifier and each score, after debilities."""
    debilities = character.harm.debilities
    return character.stats | {
        score_key(stat): score - _SCORE_PER_DEBILITY * debilities.get(stat, 0)
        for stat, score in character.sheet.scores.items()
    }


def stat_called(typed: str) -> str | None:
    return _STAT_NAMES.get(fold(typed))


def skills_called(typed: str, sheet: Sheet) -> list[str]:
    """Return the skills that the text may mean. `lock` and `open locks` both mean Locks."""
    names = list(sheet.skills)
    typed = typed if same_as(typed, names) else _THIEF_WORDS.get(fold(typed), typed)
    return (
        matching(typed, names)
        or having_word(typed, names)
        or [name for name in names if having_word(name, [typed])]
    )


def read_skill(dice: str) -> Command:
    """Parse a skill's roll, and refuse one that is too large for a whole party to roll."""
    command = parse(dice)
    refuse_hidden_modifier(command)
    rolls = sum(each.repeats for each in command.rolls)
    count = sum(each.repeats * pool.count for each in command.rolls for pool in each.dice)
    if rolls > _MOST_ROLLS or count > _MOST_DICE:
        raise Refusal(f"A skill has at most {_MOST_ROLLS} rolls and {_MOST_DICE} dice. Use fewer.")
    return command


def set_skill(character: Character, skill: str, dice: str | None, remove: bool) -> str:
    """Save, change or remove a skill, and return a plain sentence that says what was done."""
    sheet, name = character.sheet, checked(skill, "A skill's name")
    if remove:
        if dice:
            raise Refusal("Give dice to save the skill, or remove:true to take it away, not both.")
        name = find(name, list(sheet.skills), f"skill of {character.name}'s")
        sheet.skills = {key: text for key, text in sheet.skills.items() if key != name}
        return f"{character.name} no longer has the skill {name}."
    known = same_as(name, sheet.skills)
    if not dice:
        now = f"{known} is {sheet.skills[known]} now. " if known else ""
        raise Refusal(f"{now}Add the roll to save, as in dice:2-in-6, dice:35% or dice:d20+dex.")
    if not known and len(sheet.skills) >= MOST_SKILLS:
        raise Refusal(f"A character has at most {MOST_SKILLS} skills. Remove one first.")
    if stat_called(name) or _is_dice(name):
        raise Refusal(f"/roll already reads “{name}” as a roll. Give the skill another name.")
    dice = re.sub(r"^(\d+) in (?=\d)", r"\1-in-", checked(dice, "A skill's roll", _LONGEST_ROLL))
    command = read_skill(dice)
    if not any(each.dice for each in command.rolls):
        raise Refusal(f"“{dice[:40]}” rolls no dice. Write it as 2-in-6, 35% or d20+2.")
    # This test roll finds a missing score or a division by 0 now, and not in the middle of play.
    roll(command, SeededDice(0), roll_stats(character))
    name = known or name
    sheet.skills = sheet.skills | {name: command.text}
    return f"{character.name}'s {name} is {command.text}. /check and /roll roll it by that name."


def _is_dice(name: str) -> bool:
    with suppress(DiceError):
        return not parse(name).uses_stats
    return False

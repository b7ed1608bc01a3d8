"""The card of `/me`, with its buttons, its pickers and its form.

Each address holds a key of the character's name, so that an old card never acts for another.
"""

from msgspec.structs import replace

from bot.refusal import Refusal
from bot.rules.effects import abilities
from bot.rules.fight import Fighter
from bot.rules.sheets.ability import SAVES, Ability
from bot.rules.sheets.levels import can_level_up, next_level_xp
from bot.services.library.own_card import Own
from bot.ui.fight import actors, turn_actions
from bot.ui.kit.choices import SELECT, Choice, key_of, select
from bot.ui.kit.message import Button, Control, Field, Form, Menu, Message, Row, rows_of
from bot.ui.kit.text import bold, plain
from bot.ui.library import cards, characters
from bot.ui.library.ability_words import meaning
from bot.ui.party.gear import SHOW_GEAR
from bot.ui.rolls.checks import check_button

SAVES_OFFERED = Control("my-saves")
SAVE = Control("my-save")
ABILITIES = Control("my-abilities")
ABILITY = Control("my-ability")
TARGET = Control("my-target")
LEVEL = Control("my-level")
CHANGE = Control("my-change")
CORRECT_CHANGE = Control("my-correction")
CHANGE_FORM = Control("my-changes")

_NEW = characters.NEW_CHARACTER.button("New character", style="primary")


def nobody() -> Message:
    buttons = [_NEW, *characters.ways_to_bring()]
    text = "You have no character on this server yet. Roll a new one, or bring one that you have."
    return Message(text, rows=[buttons], private=True)


def card(own: Own) -> Message:
    character, key = own.character, key_of(own.character.name)
    playing = [check_button(character.name), SAVES_OFFERED.button("Save", key), _ability(own)]
    keeping = [CHANGE.button("Change", key)]
    if own.sheet_id:
        level = LEVEL.button("Level", key)
        if can_level_up(character.sheet):
            level = characters.level_up_button(own.sheet_id, character, "Level up")
        keeping[:0] = [SHOW_GEAR.button("Gear", own.sheet_id), level]
    if own.can_join_party:
        keeping += characters.join_buttons([character])
    message = cards.card(own.card, system=own.system)
    if own.sheet_id and own.system:
        keeping.append(
            cards.whole_sheet_button(replace(own.card, sheet_id=own.sheet_id), "All systems")
        )
    message.rows = [[_NEW] if character.sheet.dead else playing, keeping]
    return message


def _ability(own: Own) -> Button:
    fighter = own.character
    if own.fight_id and isinstance(fighter, Fighter) and abilities.usable(fighter):
        return turn_actions.OPEN.button("Ability", own.fight_id, "use", actors.token(fighter))
    return ABILITIES.button("Ability", key_of(fighter.name))


def save_picker(own: Own) -> Message:
    name, sheet = own.character.name, own.character.sheet
    buttons = [SAVE.button(save, key_of(name), save, style="primary") for save in SAVES]
    needed = " · ".join(f"{save} {sheet.save_against(save)}" for save in SAVES)
    text = f"What does {bold(name)} save against? Poison counts as death.\n-# {needed}"
    return Message(text, rows=[buttons], private=True)


def ability_picker(own: Own) -> Message:
    name, usable = own.character.name, abilities.usable(own.character)
    if not usable:
        raise Refusal(
            f"{name} has no ability to use now. /ability give gives one, and a rest brings spent "
            "uses back."
        )
    offered = [Choice(each.name, key_of(each.name), plain(meaning(each))) for each in usable]
    rows = _choices(offered, ABILITY, key_of(name))
    return Message(f"Which ability does {bold(name)} use?", rows=rows, private=True)


def target_picker(own: Own, ability: Ability) -> Message:
    name = own.character.name
    offered = [Choice(target, key_of(target)) for target in (name, *own.companions)]
    rows = _choices(offered, TARGET, key_of(name), key_of(ability.name))
    return Message(f"{bold(ability.name)} on whom?", rows=rows, private=True)


def _choices(offered: list[Choice], control: Control, *arguments: str) -> list[Row]:
    """Lay out a few choices as buttons, and many as selects."""
    if len(offered) <= 10:
        return rows_of([control.button(each.label, *arguments, 0, each.key) for each in offered])
    # Discord refuses two selects with one address, so each has the place of its first choice.
    return [
        select("Choose one", control.address(*arguments, start), offered[start : start + SELECT])
        for start in range(0, len(offered), SELECT)
    ]


def level_offer(own: Own) -> Message:
    """Say what the next level needs. A table may give levels without XP, so offer it anyway."""
    character, sheet = own.character, own.character.sheet
    needed, name = next_level_xp(sheet), bold(character.name)
    if not own.sheet_id or (sheet.level and not needed):
        return Message(f"{name} can gain no more levels.", private=True)
    text, label = (
        f"{name} has no level. With one, STR and DEX count in d20 attacks.",
        "Take level 1",
    )
    if needed:
        text = f"{name} has {sheet.xp:,} XP, and the next level needs {needed:,}."
        label = "Level up" if can_level_up(sheet) else "Level up anyway"
    button = characters.level_up_button(own.sheet_id, character, label)
    return Message(text, rows=[[button]], private=True)


def change_form(own: Own) -> Form:
    sheet = own.character.sheet
    first: Field | Menu = Field("hp", "Hit points when unhurt", "8", str(sheet.hp))
    second: Field | Menu = Field("ac", "Armor class; higher is better", "12", str(sheet.ac))
    if own.system == "stagger":
        first = _menu("hd", "Hit Die", ["d4", "d6", "d8", "d10", "d12"], f"d{sheet.hd}")
    elif own.system == "armor":
        first = _menu("armor", "Armor", ["none", "light", "heavy", "trollskin"], sheet.armor)
        second = _menu("shield", "Shield", ["yes", "no"], "yes" if sheet.shield else "no")
    example = "str 16, level 2, xp 1500, class ranger, notes Owes the guild"
    fields = [
        first,
        second,
        Field("weapon", "Weapon in hand", "axe 1d8", sheet.weapon, longest=100),
        Field("skill", "A skill to save", "Listen: 2-in-6", longest=240),
        Field("stats", "Anything else", example, longest=1200, paragraph=True),
    ]
    if not own.sheet_id:
        del fields[3]
    return Form("Change your character", CHANGE_FORM.address(key_of(own.character.name)), fields)


def _menu(key: str, label: str, options: list[str], now: str) -> Menu:
    return Menu(key, label, {option: option for option in (*options, now)}, now)

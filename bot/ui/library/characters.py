"""The forms and buttons for making a character, and for changing one."""

from collections.abc import Mapping, Sequence

from bot.importers.stat_lines.characters import HIGHEST_DESCENDING_AC
from bot.rules.sheets.classes import CLASSES
from bot.rules.sheets.levels import can_level_up, next_level_xp
from bot.rules.sheets.names import LONGEST_NAME
from bot.rules.sheets.sheet import Character
from bot.services.library.changing import Changed
from bot.services.library.creating import Rolled
from bot.services.library.saved_sheets import Card
from bot.ui.kit.choices import key_of
from bot.ui.kit.message import Button, Control, Field, File, Form, Menu, Message
from bot.ui.kit.text import clip, escape
from bot.ui.library import cards
from bot.ui.library.imports import PASTED

NEW_CHARACTER = Control("generate")
LEVEL_UP = Control("levelup")
GENERATE_FORM = Control("generated")
CORRECT_GENERATE = Control("regenerate")
PASTE = Control("paste-pc")
PASTE_FORM = Control("pasted-pc")
UPLOAD = Control("upload-pc")
JOIN_PARTY = Control("join-party")
OWN_AC = Control("own-ac")
MEMBER_AC = Control("member-ac")
FIGHTER_AC = Control("fighter-ac")

_MOST_JOIN_BUTTONS = 10
_GAMES = {"classic": "classic: 3d6 scores", "dungeons": "dungeons: 2d6 modifiers"}


def generate_form(game: str, class_name: str | None = None, rolls: str | None = None) -> Form:
    chosen = clip(class_name or "fighter", 60)
    classes = {name: name for name in (*CLASSES, chosen) if name != "none" or name == chosen}
    own_dice = rolls and clip(rolls, 200)
    fields: list[Field | Menu] = [
        Field("name", "Name", "Your character's name", required=True, longest=LONGEST_NAME),
        Menu("class", "Class", classes, chosen),
        Field("other", "Or another class", "Such as ranger or wizard"),
        Menu("game", "Game", _GAMES, game),
        Field(
            "rolls", "Your own dice", "Leave this empty, and the bot rolls", own_dice, longest=200
        ),
    ]
    return Form("Roll a character", GENERATE_FORM.address(), fields)


def paste_form(text: str | None = None) -> Form:
    example = "Odo\nCleric 2, AC 4, hp 9, mace (1d6)\nSTR 12, WIS 16, CON 13"
    box = Field("sheet", "Your character", example, text, True, longest=4000, paragraph=True)
    return Form("Paste a character", PASTE_FORM.address(), [box])


def correctable_paste(refusal: Message, pasted: str) -> Message:
    refusal.files.append(File(PASTED, pasted.encode(errors="replace"), "What you pasted"))
    refusal.rows.append([PASTE.button("Correct it", style="primary")])
    return refusal


def ways_to_bring() -> list[Button]:
    return [PASTE.button("Paste a character"), UPLOAD.button("Upload a file")]


def import_offer() -> Message:
    text = "A character can come as text, or as a file from Shadowdarklings, Foundry or this bot."
    return Message(text, rows=[ways_to_bring()], private=True)


def rolled(new: Rolled) -> Message:
    news = f"🎲 A new character is saved. /me shows them.\n-# {escape(' · '.join(new.notes))}"
    return cards.card(new.card, news, private=False, system=new.system)


def join_buttons(new: Sequence[Character]) -> list[Button]:
    living = [character.name for character in new if not character.sheet.dead]
    return [
        JOIN_PARTY.button(
            f"Join the party: {name}" if len(new) > 1 else "Join the party",
            key_of(name),
            style="primary",
        )
        for name in living[:_MOST_JOIN_BUTTONS]
    ]


def level_up_button(sheet_id: int, character: Character, label: str | None = None) -> Button:
    """Offer the next level. The button stops working if the level changes or the XP is undone."""
    sheet = character.sheet
    xp = min(sheet.xp, next_level_xp(sheet) or 0)
    label = label or f"Level up: {character.name}"
    return LEVEL_UP.button(label, sheet_id, sheet.level or 0, xp, style="success")


def ac_buttons(control: Control, whose: object, typed: object) -> list[Button]:
    """Offer to read a typed armor class the other way, if it is low enough to be descending."""
    text = str(typed).strip()
    if text.removeprefix("-").isdecimal() and -80 <= (ac := int(text)) <= HIGHEST_DESCENDING_AC:
        return [control.button(f"Read AC {ac} as descending ({19 - ac})", whose, ac)]
    return []


def own_offers(saved: Card, typed: Mapping[str, object]) -> list[Button]:
    """Return the buttons that follow a private change to a member's own character."""
    character = saved.character
    buttons = ac_buttons(OWN_AC, key_of(character.name), _typed_ac(character, typed))
    if saved.sheet_id and can_level_up(character.sheet):
        buttons.append(level_up_button(saved.sheet_id, character))
    if character.sheet.dead:
        buttons.append(NEW_CHARACTER.button("New character"))
    return buttons


def offers(changed: Changed, typed: Mapping[str, object]) -> list[Button]:
    """Return the buttons that follow a logged change."""
    sheet_id, character = changed.sheet_id, changed.character
    buttons = ac_buttons(MEMBER_AC, sheet_id, _typed_ac(character, typed))
    if can_level_up(character.sheet):
        buttons.append(level_up_button(sheet_id, character))
    return buttons


def _typed_ac(character: Character, typed: Mapping[str, object]) -> int | None:
    """Return the character's armor class, if the command may have set it."""
    return character.sheet.ac if "ac" in typed or "ac" in str(typed.get("stats")).lower() else None

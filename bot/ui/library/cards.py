"""Saved characters and bestiary entries."""

from collections.abc import Iterator

from bot.importers import spell_routine
from bot.rules.sheets.ability import SAVES, TECHNIQUES
from bot.rules.sheets.sheet import Character, Sheet, field_values
from bot.rules.sheets.weapons import NO_DAMAGE
from bot.services.library.saved_sheets import Card
from bot.ui.fight.states import LEGENDS, armor_dice
from bot.ui.fight.summary import lasting_harm
from bot.ui.kit.message import Button, Message, Panel, address, page_buttons
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, names, paginate, signed

_FIELD = 1000


def card(it: Card, news: str = "", *, private: bool = True) -> Message:
    character, sheet = it.character, it.character.sheet
    about: list[str] = [sheet.class_] * (sheet.class_ != "none")
    about += ["active character"] * it.active
    about += [f"harmed as in {sheet.system} fights"] * bool(sheet.system)
    about += [f"morale **{sheet.morale}**"] * bool(sheet.morale)
    stats = [f"{stat.upper()}\u00a0**{signed(n)}**" for stat, n in character.stats.items()]
    lines = [" · ".join(about), " · ".join(stats[:3]), " · ".join(stats[3:])]
    dice = " · ".join(armor_dice(character))
    fields = [
        ("In stagger and hp fights", _old_school(character)),
        (
            "In armor fights",
            f"**{character.wounds}/{sheet.wounds}** wounds left\n{dice or 'no armor'}",
        ),
        ("Saves", _saves(sheet)),
        ("Each turn", clip(escape(spell_routine(sheet.routine)), 500)),
        *(("Weapons", "\n".join(page)) for page in paginate(_weapons(character), _FIELD)),
        ("Sword-Breaker King Arts", ", ".join(TECHNIQUES[: sheet.arts])),
        ("Abilities", clip(", ".join(_abilities(character)), _FIELD)),
        ("Conditions", clip(", ".join(map(escape, character.conditions)), 500)),
        ("Until /heal or /repair", clip(lasting_harm(character), 400)),
        *(
            (field.label, clip(escape(field.kind.show(value)), _FIELD))
            for _, field, value in field_values(sheet)
            if value and field.label and (private or not field.personal)
        ),
    ]
    legend = LEGENDS["armor"] if dice else ""
    shown = [(name, value) for name, value in fields if value]
    panel = Panel(escape(character.name), "\n".join(lines).strip(), legend, shown)
    return Message(_news(it, news), panel, private=private)


def changed(it: Card) -> Message:
    later = " The fight that they are in keeps the old sheet; /fight edit changes that one."
    return card(it, f"Saved.{later}" if it.fighting_in else "Saved.")


def _news(it: Card, news: str) -> str:
    lines = [news]
    if it.fighting_in:
        lines.append(f"{bold(it.character.name)} is in a fight in <#{it.fighting_in}>.")
    if it.alike:
        lines.append(f"This is a new entry. Did you mean {names(it.alike)}, which you have?")
    if it.how_read:
        lines.append(f"-# Read as: {escape(' · '.join(it.how_read))}")
    return clip("\n".join(filter(None, lines)), CONTENT)


def _old_school(character: Character) -> str:
    sheet = character.sheet
    rolled = f" ({escape(sheet.hit_dice)})" if sheet.hit_dice else ""
    return (
        f"**{character.hp}/{sheet.hp}** hp{rolled} · Hit Die **d{sheet.hd}**\n"
        f"AC **{character.ac}** · attack **{signed(sheet.attack)}**"
    )


def _saves(sheet: Sheet) -> str:
    if not sheet.saves:
        return f"**{sheet.save}** against all five"
    return " · ".join(f"{save}\u00a0**{sheet.save_against(save)}**" for save in SAVES)


def _weapons(character: Character) -> list[str]:
    lines = []
    for weapon in character.sheet.weapons:
        damage = "no damage" if weapon.damage == NO_DAMAGE else weapon.damage
        lines.append(
            clip(f"{bold(weapon.name)} {escape(damage)}", 125)
            + f" · {weapon.reach} · {weapon.size}"
            + f" · {signed(weapon.bonus)} to hit" * bool(weapon.bonus)
            + " · proficient" * weapon.proficient
            + " · **broken**" * (weapon.name in character.harm.weapons)
        )
    return lines


def _abilities(character: Character) -> Iterator[str]:
    for ability in character.sheet.abilities:
        left = max(0, (ability.uses or 0) - character.harm.used.get(ability.name, 0))
        yield escape(ability.name) + (f" ({left} of {ability.uses} left)" if ability.uses else "")


def shelf(cards: list[Card], kind: str, page: int = 1) -> Message:
    if not cards:
        how = "/character create" if kind == "character" else "/bestiary save, paste or import"
        return Message(f"Nothing is saved on this server yet. Use {how}.", private=True)
    pages = paginate(map(_line, cards), 3500, 25)
    page = min(page, len(pages))
    title = "Your characters" if kind == "character" else "Your bestiary"
    footer = f"{counted(len(cards), 'sheet')} · page {page} of {len(pages)}"
    buttons = page_buttons(page, len(pages), "shelf", kind)
    panel = Panel(title, "\n".join(pages[page - 1]), footer)
    return Message(panel=panel, rows=[buttons] if buttons else [], private=True)


def _line(it: Card) -> str:
    character = it.character
    notes = [f"{character.hp} hp", f"AC {character.ac}", counted(character.wounds, "wound")]
    notes += [escape(character.sheet.weapon), *["**active**"] * it.active]
    notes += ["in a fight"] * bool(it.fighting_in)
    return f"{bold(character.name)} {' · '.join(notes)}"


def not_from_the_bestiary(meant: list[str]) -> Message:
    return Message(
        f"That has the default numbers where you gave none, though your bestiary has "
        f"{names(meant)}. Did you mean that? Then /undo, and give its whole name.",
        private=True,
    )


def starter_offer(sets: dict[str, list[Character]]) -> Message:
    lines = [
        f"**{system}:** {names([foe.name for foe in foes], 8)}" for system, foes in sets.items()
    ]
    lines += ["", "Choose a starter set. For your own, attach a `file` or use /bestiary paste."]
    buttons = [Button(system, address("starter", system), "primary") for system in sets]
    return Message("\n".join(lines), rows=[buttons], private=True)

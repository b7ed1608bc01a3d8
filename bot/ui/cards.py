"""Saved characters and bestiary entries."""

from bot.bestiary.sheet_files import Imported
from bot.rules.effects.arts import TECHNIQUES
from bot.rules.sheets.sheet import Character
from bot.services.shelves import Card
from bot.ui.message import Button, Message, Panel, address, page_buttons
from bot.ui.states import LEGENDS, armor_dice
from bot.ui.summary import lasting_harm
from bot.ui.text import bold, counted, escape, names, paginate, signed


def card(it: Card, news: str = "", *, private: bool = True) -> Message:
    character, sheet = it.character, it.character.sheet
    about: list[str] = [sheet.class_] * (sheet.class_ != "none")
    about += ["active character"] * it.active + _whereabouts(it)
    stats = [f"{stat.upper()}\u00a0**{signed(n)}**" for stat, n in character.stats.items()]
    lines = [" · ".join(about), " · ".join(stats[:3]), " · ".join(stats[3:])]
    old_school = (
        f"**{character.hp}/{sheet.hp}** hp · Hit Die **d{sheet.hd}** · AC **{character.ac}**\n"
        f"attack **{signed(sheet.attack)}** · save **{sheet.save}**"
    )
    dice = " · ".join(armor_dice(character))
    fields = [
        ("In stagger and hp fights", old_school),
        (
            "In armor fights",
            f"**{character.wounds}/{sheet.wounds}** wounds left\n{dice or 'no armor'}",
        ),
        *(("Weapons", "\n".join(page)) for page in paginate(_weapons(character), 1000)),
    ]
    if sheet.arts:
        fields.append(("Sword-Breaker King Arts", ", ".join(TECHNIQUES[: sheet.arts])))
    if harm := lasting_harm(character):
        fields.append(("Until /heal or /repair", harm))
    legend = LEGENDS["armor"] if dice else ""
    panel = Panel(escape(character.name), "\n".join(lines).strip(), legend, fields)
    return Message(news, panel, private=private)


def changed(it: Card) -> Message:
    later = " The fight that they are in keeps the old sheet; /fight edit changes that one."
    return card(it, f"Saved.{later}" if it.fighting_in else "Saved.")


def _whereabouts(it: Card) -> list[str]:
    return [f"in a fight in <#{it.fighting_in}>"] if it.fighting_in else []


def _weapons(character: Character) -> list[str]:
    return [
        f"{bold(weapon.name)} {escape(weapon.damage)} · {weapon.reach} · {weapon.size}"
        + " · proficient" * weapon.proficient
        + " · **broken**" * (weapon.name in character.harm.weapons)
        for weapon in character.sheet.weapons
    ]


def shelf(cards: list[Card], kind: str, page: int = 1) -> Message:
    if not cards:
        how = "/character create" if kind == "character" else "/bestiary save or /bestiary import"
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
    return f"{bold(character.name)} {' · '.join(notes + _whereabouts(it))}"


def imported(it: Imported, replaced: list[str]) -> Message:
    saved = [character.name for character in it.characters]
    lines = [f"Saved {counted(len(saved), 'sheet')}: {names(saved, 8)}."]
    if replaced:
        lines.append(f"Replaced: {names(replaced, 5)}.")
    if it.unknown_columns:
        lines.append(f"Columns not known, and left out: {names(it.unknown_columns, 8)}.")
    return Message("\n".join(lines), private=True)


def not_from_the_bestiary(meant: list[str]) -> Message:
    return Message(
        f"That has the default numbers, though your bestiary has {names(meant)}. If you meant "
        "that, /undo and give its whole name.",
        private=True,
    )


def starter_offer(sets: dict[str, list[Character]]) -> Message:
    lines = [
        f"**{system}:** {names([foe.name for foe in foes], 8)}" for system, foes in sets.items()
    ]
    lines += ["", "Choose a starter set. For your own, attach JSON, CSV or .xlsx as `file`."]
    buttons = [Button(system, address("starter", system), "primary") for system in sets]
    return Message("\n".join(lines), rows=[buttons], private=True)

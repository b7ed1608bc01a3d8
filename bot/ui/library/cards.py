"""The card of a saved character or a bestiary entry, and the lists of them."""

from collections.abc import Iterator

from bot.rules.sheets.ability import SAVES, TECHNIQUES
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character, Sheet, field_values
from bot.rules.sheets.weapons import NO_DAMAGE
from bot.services.library.library import Contents
from bot.services.library.saved_sheets import Card, SheetLibrary
from bot.ui.fight.states import LEGENDS, armor_dice
from bot.ui.fight.summary import lasting_harm
from bot.ui.kit.message import Control, Message, Panel
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, names, paginate, signed
from bot.ui.library.contents import library_page

PAGE = Control("shelf")
STARTER = Control("starter")

_LONGEST_PART = 1000


def card(saved: Card, news: str = "", *, private: bool = True) -> Message:
    character, sheet = saved.character, saved.character.sheet
    about = _dotted(
        "" if sheet.class_ == "none" else sheet.class_,
        "active character" if saved.active else "",
        f"harmed as in {sheet.system} fights" if sheet.system else "",
        f"morale **{sheet.morale}**" if sheet.morale else "",
    )
    stats = [f"{stat.upper()}\u00a0**{signed(n)}**" for stat, n in character.stats.items()]
    lines = [about, " · ".join(stats[:3]), " · ".join(stats[3:])]
    dice = " · ".join(armor_dice(character))
    fields = [
        ("In stagger and hp fights", _d20_numbers(character)),
        (
            "In armor fights",
            f"**{character.wounds}/{sheet.wounds}** wounds left\n{dice or 'no armor'}",
        ),
        ("Saves", _saves(sheet)),
        ("Each turn", clip(escape(spell_routine(sheet.routine)), 500)),
        *(("Weapons", "\n".join(page)) for page in paginate(_weapons(character), _LONGEST_PART)),
        ("Sword-Breaker King Arts", ", ".join(TECHNIQUES[: sheet.arts])),
        ("Abilities", clip(", ".join(_abilities(character)), _LONGEST_PART)),
        ("Conditions", clip(", ".join(map(escape, character.conditions)), 500)),
        ("Until /heal or /repair", clip(lasting_harm(character), 400)),
        *(
            (field.label, clip(escape(field.kind.show(value)), _LONGEST_PART))
            for _, field, value in field_values(sheet)
            if value and field.label and (private or not field.personal)
        ),
    ]
    legend = LEGENDS["armor"] if dice else ""
    shown = [(name, value) for name, value in fields if value]
    panel = Panel(escape(character.name), "\n".join(lines).strip(), legend, shown)
    return Message(_news(saved, news), panel, private=private)


def changed(saved: Card) -> Message:
    later = " The fight that they are in keeps the old sheet; /fight edit changes that one."
    return card(saved, f"Saved.{later}" if saved.fighting_in else "Saved.")


def _news(saved: Card, news: str) -> str:
    lines = [news]
    if saved.fighting_in:
        lines.append(f"{bold(saved.character.name)} is in a fight in <#{saved.fighting_in}>.")
    if saved.alike:
        lines.append(f"This is a new entry. Did you mean {names(saved.alike)}, which you have?")
    if saved.how_read:
        lines.append(f"-# Read as: {escape(' · '.join(saved.how_read))}")
    return clip("\n".join(filter(None, lines)), CONTENT)


def _d20_numbers(character: Character) -> str:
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
            _dotted(
                clip(f"{bold(weapon.name)} {escape(damage)}", 125),
                weapon.reach,
                weapon.size,
                f"{signed(weapon.bonus)} to hit" if weapon.bonus else "",
                "proficient" if weapon.proficient else "",
                "**broken**" if weapon.name in character.harm.weapons else "",
            )
        )
    return lines


def _abilities(character: Character) -> Iterator[str]:
    for ability in character.sheet.abilities:
        left = max(0, (ability.uses or 0) - character.harm.used.get(ability.name, 0))
        yield escape(ability.name) + (f" ({left} of {ability.uses} left)" if ability.uses else "")


def list_page(library: SheetLibrary, contents: Contents[Character], page: int) -> Message:
    is_bestiary = library.kind == "bestiary"
    if not contents.items and not contents.damaged:
        how = "/bestiary save, paste or import" if is_bestiary else library.made_with
        return Message(f"Nothing is saved on this server yet. Use {how}.", private=True)
    title = "Your bestiary" if is_bestiary else "Your characters"
    lines = [
        _line(character, row.active, bool(row.fight_id))
        for row, character in zip(contents.rows, contents.items, strict=True)
    ]
    return library_page(library, title, lines, contents.damaged, page, PAGE, library.kind)


def _line(character: Character, active: bool, fighting: bool) -> str:
    details = _dotted(
        f"{character.hp} hp",
        f"AC {character.ac}",
        counted(character.wounds, "wound"),
        escape(character.sheet.weapon),
        "**active**" if active else "",
        "in a fight" if fighting else "",
    )
    return f"{bold(character.name)} {details}"


def _dotted(*parts: str) -> str:
    """Join the parts that are not empty, with a dot between them."""
    return " · ".join(filter(None, parts))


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
    buttons = [STARTER.button(system, system, style="primary") for system in sets]
    return Message("\n".join(lines), rows=[buttons], private=True)

"""The card of a saved character or a bestiary entry, and the lists of them."""

from collections.abc import Collection, Iterator

from bot.dice import STATS
from bot.rules.attacks.totals import attack_bonus, damage_bonus
from bot.rules.sheets.ability import SAVES, TECHNIQUES
from bot.rules.sheets.goods import coins_of, coins_text
from bot.rules.sheets.levels import next_level_xp
from bot.rules.sheets.routines import spell_routine
from bot.rules.sheets.sheet import Character, Sheet, field_values
from bot.rules.sheets.weapons import NO_DAMAGE, UNABLE_TO_ATTACK, Weapon
from bot.rules.systems import unused_on
from bot.services.library.differences import differences
from bot.services.library.library import Contents
from bot.services.library.saved_sheets import Card, SheetLibrary
from bot.ui.fight.states import LEGENDS, armor_dice
from bot.ui.fight.summary import lasting_harm
from bot.ui.kit.choices import key_of
from bot.ui.kit.message import Button, Control, Message, Panel, Row
from bot.ui.kit.text import CONTENT, bold, clip, counted, escape, length, names, paginate, signed
from bot.ui.library.contents import library_page
from bot.ui.narration.notes import notes_in_play
from bot.ui.narration.voice import plus

PAGE = Control("shelf")
STARTER = Control("starter")
WHOLE_SHEET = Control("sheet")

_D20_SYSTEMS = {"stagger": "hd", "hp": "hp"}
_LONGEST_PART = 1000
# Discord allows a panel 6,000 characters. The rest is for its title, description and footer.
_ALL_PARTS = 5200
_NO_LEVEL = "With no level, these modifiers do not count yet in d20 attacks. Add stats:level 1."


def card(
    saved: Card, news: str = "", *, private: bool = True, system: str | None = None
) -> Message:
    """Show a sheet. With `system`, the numbers that it does not use are behind a button."""
    character, sheet = saved.character, saved.character.sheet
    unused = unused_on(sheet, system)
    in_d20, in_armor = "ac" not in unused, "wounds" not in unused
    d20_systems = " and ".join(name for name, field in _D20_SYSTEMS.items() if field not in unused)
    stats = [_stat(character, stat) for stat in STATS]
    lines = [_about(saved), " · ".join(stats[:3]), " · ".join(stats[3:])]
    if in_d20 and not sheet.level and sheet.stats and sheet.class_ != "none":
        lines.append(_NO_LEVEL)
    dice = " · ".join(armor_dice(character)) if in_armor else ""
    wounds = f"**{character.wounds}/{sheet.wounds}** wounds left\n{dice or 'no armor'}"
    weapons = [_weapon(character, weapon, in_d20, in_armor) for weapon in sheet.weapons]
    fields = [
        (f"In {d20_systems} fights", _d20_numbers(character, unused) if in_d20 else ""),
        ("In armor fights", wounds if in_armor else ""),
        ("Saves", _saves(sheet)),
        ("Each turn", clip(escape(spell_routine(sheet.routine)), 500)),
        *(("Weapons", "\n".join(page)) for page in paginate(weapons, _LONGEST_PART)),
        ("Sword-Breaker King Arts", ", ".join(TECHNIQUES[: sheet.arts])),
        ("Abilities", ", ".join(_abilities(character))),
        ("Skills", _dotted(*(f"{escape(key)} {bold(roll)}" for key, roll in sheet.skills.items()))),
        ("Carries", _carried(sheet)),
        ("Conditions", clip(", ".join(map(escape, character.conditions)), 500)),
        ("Until /heal or /repair", clip(lasting_harm(character), 400)),
        *(
            (field.label, escape(field.kind.show(value)))
            for _, field, value in field_values(sheet)
            if value and field.label and (private or not field.personal)
        ),
    ]
    legend = LEGENDS["armor"] if dice else ""
    panel = Panel(escape(character.name), "\n".join(lines).strip(), legend, _fitted(fields))
    rows: list[Row] = [[whole_sheet_button(saved, "All systems", private)]] if unused else []
    return Message(_news(saved, news, unused), panel, rows, private=private)


def whole_sheet_button(saved: Card, label: str, private: bool = True) -> Button:
    """Offer the card for all three systems. A stock monster has no id, so its name finds it."""
    return WHOLE_SHEET.button(
        label, saved.sheet_id or 0, key_of(saved.character.name), int(private)
    )


def _fitted(fields: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Leave out the empty fields, and shorten the longest until all fit in one panel."""
    for longest in range(_LONGEST_PART, 0, -100):
        shown = [(name, clip(value, longest)) for name, value in fields if value]
        if sum(length(name + value) for name, value in shown) <= _ALL_PARTS:
            break
    return shown


def _about(saved: Card) -> str:
    sheet = saved.character.sheet
    needed = next_level_xp(sheet)
    xp = f"{sheet.xp:,} of {needed:,} XP" if needed else f"{sheet.xp:,} XP"
    return _dotted(
        "**dead**" if sheet.dead else "",
        _class_and_level(sheet),
        xp if sheet.xp or sheet.level else "",
        "active character" if saved.active else "",
        f"harmed as in {sheet.system} fights" if sheet.system else "",
        f"morale **{sheet.morale}**" if sheet.morale else "",
    )


def _class_and_level(sheet: Sheet) -> str:
    name = "" if sheet.class_ == "none" else escape(sheet.class_shown)
    return f"level {sheet.level} {name}".strip() if sheet.level else name


def _stat(character: Character, stat: str) -> str:
    modifier, score = signed(character.stat(stat)), character.sheet.scores.get(stat)
    shown = f"{score}\u00a0(**{modifier}**)" if score else f"**{modifier}**"
    return f"{stat.upper()}\u00a0{shown}"


def _carried(sheet: Sheet) -> str:
    coins, gear = coins_of(sheet), sheet.gear.splitlines()
    return _dotted(coins_text(coins) if coins else "", names(gear, 12) if gear else "")


def changed(saved: Card, system: str | None, typed: Collection[str] = ()) -> Message:
    """Confirm an edit with only what changed. An option in `typed` is told in any system."""
    assert saved.before and saved.after
    unused = unused_on(saved.after.sheet, system) - set(typed)
    changes = " · ".join(differences(saved.before, saved.after, unused).values())
    news = f"Saved for {bold(saved.after.name)}: {escape(changes) or 'nothing is different'}."
    if harm := lasting_harm(saved.character):
        news += f"\nUntil /heal or /repair: {clip(harm, 400)}."
    if saved.fighting_in:
        news += "\nThe fight that they are in keeps the old sheet; /fight edit changes that one."
    rows: list[Row] = [[whole_sheet_button(saved, "Whole sheet")]]
    return Message(_news(saved, news, unused), rows=rows, private=True)


def _news(saved: Card, news: str, unused: Collection[str]) -> str:
    lines = [news]
    if saved.fighting_in:
        lines.append(f"{bold(saved.character.name)} is in a fight in <#{saved.fighting_in}>.")
    if saved.alike:
        lines.append(f"This is a new entry. Did you mean {names(saved.alike)}, which you have?")
    if how_read := notes_in_play(saved.how_read, unused):
        lines.append(f"-# Read as: {escape(' · '.join(how_read))}")
    return clip("\n".join(filter(None, lines)), CONTENT)


def _d20_numbers(character: Character, unused: Collection[str]) -> str:
    sheet = character.sheet
    rolled = f" ({escape(sheet.hit_dice)})" if sheet.hit_dice else ""
    return _dotted(
        "" if "hp" in unused else f"**{character.hp}/{sheet.hp}** hp{rolled}",
        "" if "hd" in unused else f"Hit Die **d{sheet.hd}**",
        f"AC **{character.ac}**",
        f"attack **{signed(sheet.attack)}**",
    )


def _saves(sheet: Sheet) -> str:
    if not sheet.saves:
        return f"**{sheet.save}** against all five"
    return " · ".join(f"{save}\u00a0**{sheet.save_against(save)}**" for save in SAVES)


def _weapon(character: Character, weapon: Weapon, in_d20: bool, in_armor: bool) -> str:
    if weapon.name == UNABLE_TO_ATTACK and weapon.damage == NO_DAMAGE:
        return "It has no attack."
    damage = "no damage" if weapon.damage == NO_DAMAGE else escape(weapon.damage)
    damage += plus(damage_bonus(character, weapon), "STR")
    to_hit = f"{signed(weapon.bonus)} to hit" if weapon.bonus else ""
    if character.sheet.level:
        damage += " in all" if weapon.total_damage and character.stat("str") else ""
        to_hit = f"{signed(attack_bonus(character, weapon))} to hit in all"
    return _dotted(
        clip(f"{bold(weapon.name)} {damage}", 125) if in_d20 else bold(weapon.name),
        weapon.reach,
        weapon.size if in_armor else "",
        to_hit if in_d20 else "",
        "proficient" if weapon.proficient and in_armor else "",
        escape(weapon.rider),
        "**broken**" if weapon.name in character.harm.weapons else "",
    )


def _abilities(character: Character) -> Iterator[str]:
    for ability in character.sheet.abilities:
        left = max(0, (ability.uses or 0) - character.harm.used.get(ability.name, 0))
        yield escape(ability.name) + (f" ({left} of {ability.uses} left)" if ability.uses else "")


def list_page(
    library: SheetLibrary, contents: Contents[Character], page: int, system: str | None
) -> Message:
    is_bestiary = library.kind == "bestiary"
    if not contents.items and not contents.damaged:
        how = "/bestiary save, paste or import" if is_bestiary else library.made_with
        return Message(f"Nothing is saved on this server yet. Use {how}.", private=True)
    title = "Your bestiary" if is_bestiary else "Your characters"
    lines = [
        _line(character, row.active, bool(row.fight_id), system)
        for row, character in zip(contents.rows, contents.items, strict=True)
    ]
    return library_page(library, title, lines, contents.damaged, page, PAGE, library.kind)


def _line(character: Character, active: bool, fighting: bool, system: str | None) -> str:
    details = _dotted(
        "**dead**" if character.sheet.dead else "",
        _class_and_level(character.sheet) if character.sheet.level else "",
        *_main_numbers(character, system),
        escape(character.sheet.weapon),
        "**active**" if active else "",
        "in a fight" if fighting else "",
    )
    return f"{bold(character.name)} {details}"


def _main_numbers(character: Character, system: str | None) -> list[str]:
    """Return how hard a character is to hit and to bring down, in a few words."""
    numbers = {
        "hp": f"{character.hp} hp",
        "hd": f"Hit Die d{character.sheet.hd}" if system else "",
        "ac": f"AC {character.ac}",
        "wounds": counted(character.wounds, "wound"),
    }
    unused = unused_on(character.sheet, system)
    return [text for field, text in numbers.items() if text and field not in unused]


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

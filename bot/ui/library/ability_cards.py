"""The replies to `/ability`."""

from collections.abc import Mapping, Sequence

from bot.importers.own_files import ability_files
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import as_options
from bot.services.library.abilities import AbilityLibrary
from bot.services.library.giving import Gift, Recipient
from bot.services.library.library import Contents
from bot.ui.fight.replies import fitted
from bot.ui.kit.message import Control, Message
from bot.ui.kit.text import bold, counted, escape, names
from bot.ui.library.ability_words import meaning
from bot.ui.library.contents import library_page

PAGE = Control("abilities")
STARTER = Control("starter-abilities")

_ABOUT_SET = {"armor": "the same again for armor fights, counting wounds"}


def line(ability: Ability) -> str:
    return f"{bold(ability.name)}: {meaning(ability)}"


def _command(ability: Ability) -> str:
    """Return the command that would save this ability."""
    options = {"name": ability.name, "when": ability.when, **as_options(ability)}
    words = (f"{name}:{'true' if value is True else value}" for name, value in options.items())
    return escape(f"/ability save {' '.join(words)}")


def _private(*lines: str) -> Message:
    return fitted("\n".join(filter(None, lines)), Message(private=True))


def saved(ability: Ability, old: Ability | None, system: str | None) -> Message:
    """`system` is that of the channel's fight or party, if it has one."""
    has_amounts = ability.damage or ability.heal or ability.ongoing or ability.reduce
    may_be_wounds = has_amounts and system in (None, "armor")
    return _private(
        f"Saved {line(ability)}",
        "-# /ability give hands it to a fighter."
        + (" In an armor fight its amounts are wounds." if may_be_wounds else ""),
        f"-# Copies already given stay as they were. It replaces {_command(old)}" if old else "",
    )


def shown(ability: Ability) -> Message:
    return _private(line(ability), "" if ability.when == "art" else f"-# {_command(ability)}")


def list_page(library: AbilityLibrary, contents: Contents[Ability], page: int) -> Message:
    if not contents.items and not contents.damaged:
        return _private("You have no abilities on this server. Use /ability save or import.")
    lines = [line(ability) for ability in contents.items]
    return library_page(library, "Your abilities", lines, contents.damaged, page, PAGE, spaced=True)


def given(gift: Gift, remove: bool) -> Message:
    whose = "Your character" if gift.to.library.kind == "character" else "Your bestiary's"
    news = f"no longer has {bold(gift.ability.name)}." if remove else f"has {line(gift.ability)}"
    later = "-# The fight that they are in keeps the old sheet. Use this in its channel too."
    return _private(f"{whose} {bold(gift.to.name)} {news}", later if gift.fighting else "")


def for_this_fight(saved: Recipient) -> Message:
    return _private(
        "That changed this fight's copy only. For your saved sheet, repeat it with "
        f"target:{escape(saved.in_full)}."
    )


def imported(
    found: ability_files.Imported, replaced: Sequence[Ability] = (), kept: Sequence[Ability] = ()
) -> Message:
    count = counted(len(found.abilities), "ability", "abilities")
    remarks = {
        f"Saved {count}": [ability.name for ability in found.abilities],
        "Replaced": [ability.name for ability in replaced],
        "You already had, and keep": [ability.name for ability in kept],
        "Columns not known, and left out": found.unknown_columns,
        "Passed over as headings or totals": found.passed_over,
    }
    lines = [f"{words}: {names(which, 12)}." for words, which in remarks.items() if which]
    lines += map(escape, found.encoding_notes)
    return _private(*lines, "-# /ability list says what each does, and /ability give hands it out.")


def starter_offer(sets: Mapping[str, Sequence[Ability]]) -> Message:
    lines = [
        f"**{title}:** {_ABOUT_SET.get(title) or names([each.name for each in abilities], 12)}"
        for title, abilities in sets.items()
    ]
    lines += [
        "",
        "Choose a starter set; none replaces an ability of yours. For your own, attach JSON, CSV "
        "or .xlsx as `file`.",
    ]
    buttons = [STARTER.button(title, title, style="primary") for title in sets]
    return Message("\n".join(lines), rows=[buttons], private=True)

"""The replies to `/ability`."""

from collections.abc import Mapping, Sequence

from bot.importers.own_files import ability_files
from bot.rules.sheets.ability import Ability
from bot.rules.sheets.ability_options import as_options
from bot.services.library.abilities import Repertoire
from bot.services.library.giving import Gift, Recipient
from bot.ui.fight.replies import fitted
from bot.ui.kit.message import Button, File, Message, Panel, address, page_buttons
from bot.ui.kit.text import bold, counted, escape, names, paginate
from bot.ui.library.ability_words import meaning

_ABOUT_SET = {"armor": "the same again for armor fights, counting wounds"}


def line(ability: Ability) -> str:
    return f"{bold(ability.name)}: {meaning(ability)}"


def _command(ability: Ability) -> str:
    options = {"name": ability.name, "when": ability.when, **as_options(ability)}
    words = (f"{name}:{'true' if value is True else value}" for name, value in options.items())
    return escape(f"/ability save {' '.join(words)}")


def _private(*lines: str) -> Message:
    return fitted("\n".join(filter(None, lines)), Message(private=True))


def saved(ability: Ability, old: Ability | None) -> Message:
    counts = ability.damage or ability.heal or ability.ongoing or ability.reduce
    return _private(
        f"Saved {line(ability)}",
        "-# /ability give hands it to a fighter."
        + " In an armor fight its amounts are wounds." * bool(counts),
        f"-# Copies already given stay as they were. It replaces {_command(old)}" if old else "",
    )


def shown(ability: Ability) -> Message:
    return _private(line(ability), "" if ability.when == "art" else f"-# {_command(ability)}")


def shelf(it: Repertoire, page: int) -> Message:
    lines = [*map(line, it.abilities)]
    lines += [f"{bold(name)} is damaged. Save it again, or delete it." for name in it.damaged]
    if not lines:
        return _private("You have no abilities on this server. Use /ability save or import.")
    pages = paginate(lines, 3500, 10)
    page = min(page, len(pages))
    footer = f"{counted(len(lines), 'ability', 'abilities')} · page {page} of {len(pages)}"
    buttons = page_buttons(page, len(pages), "abilities")
    panel = Panel("Your abilities", "\n\n".join(pages[page - 1]), footer)
    return Message(panel=panel, rows=[buttons] if buttons else [], private=True)


def deleted(ability: Ability | None) -> Message:
    if ability is None:
        return _private("Deleted the damaged ability.")
    return Message(
        f"Deleted {bold(ability.name)}. Copies already given stay. If that was a slip, "
        "/ability import takes this file.",
        files=[File("deleted.json", ability_files.write([ability], "json"))],
        private=True,
    )


def given(gift: Gift, remove: bool) -> Message:
    whose = "Your character" if gift.to.library.kind == "character" else "Your bestiary's"
    news = f"no longer has {bold(gift.ability.name)}." if remove else f"has {line(gift.ability)}"
    later = "-# The fight that they are in keeps the old sheet. Use this in its channel too."
    return _private(f"{whose} {bold(gift.to.name)} {news}", later * gift.fighting)


def for_this_fight(saved: Recipient) -> Message:
    return _private(
        "That changed this fight's copy only. For your saved sheet, repeat it with "
        f"target:{escape(saved.in_full)}."
    )


def imported(
    it: ability_files.Imported, replaced: Sequence[Ability] = (), kept: Sequence[Ability] = ()
) -> Message:
    count = counted(len(it.abilities), "ability", "abilities")
    remarks = {
        f"Saved {count}": [ability.name for ability in it.abilities],
        "Replaced": [ability.name for ability in replaced],
        "You already had, and keep": [ability.name for ability in kept],
        "Columns not known, and left out": it.unknown_columns,
    }
    lines = [f"{words}: {names(which, 12)}." for words, which in remarks.items() if which]
    return _private(*lines, "-# /ability list says what each does, and /ability give hands it out.")


def exported(abilities: Sequence[Ability], kind: str) -> Message:
    return Message(
        f"{counted(len(abilities), 'ability', 'abilities')}. /ability import reads this file back.",
        files=[File(f"abilities.{kind}", ability_files.write(abilities, kind))],
        private=True,
    )


def starter_offer(sets: Mapping[str, Sequence[Ability]]) -> Message:
    lines = [
        f"**{title}:** {_ABOUT_SET.get(title) or names([it.name for it in abilities], 12)}"
        for title, abilities in sets.items()
    ]
    lines += [
        "",
        "Choose a starter set; none replaces an ability of yours. For your own, attach JSON, CSV "
        "or .xlsx as `file`.",
    ]
    buttons = [Button(title, address("starter-abilities", title), "primary") for title in sets]
    return Message("\n".join(lines), rows=[buttons], private=True)

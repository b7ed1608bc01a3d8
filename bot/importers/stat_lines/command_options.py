"""Reads the sheet options of a command. The option `stats` may hold a whole stat line."""

from collections.abc import Callable, Iterable, Mapping

from bot.dice import STATS
from bot.importers.stat_lines import characters, riders
from bot.importers.stat_lines.fields import LONGEST_LINE, Fields, split_line
from bot.importers.stat_lines.monsters import Customs, Reading, read_monster, traits_of
from bot.importers.stat_lines.numbers import leading
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.amounts import is_date, lists_attacks, was_reworded
from bot.rules.sheets.classes import class_remarks, nearest_class
from bot.rules.sheets.names import fold, same_as, tidy
from bot.rules.sheets.options import SUFFIXES, read_option, read_options
from bot.rules.sheets.routines import compact
from bot.rules.sheets.sheet import WEAPON_FIELDS, Options, Sheet
from bot.rules.sheets.weapons import KNOWN_WEAPONS, weapon_called

# Each of these options overrides the listed fields too, and not only the field of its own name.
_OVERRIDES = {"class": ("hd", "save", *SAVES), "save": SAVES, "hp": ("max",)}


def read_sheet(typed: Mapping[str, object], owned: Iterable[str] = ()) -> Reading:
    """Read an NPC's options. Weapons named in `owned` keep their traits, so none is guessed."""
    given, stats = _given(typed)
    fields = _fields(stats)
    _require_stats(stats, bool(fields.known))
    return _read(given, fields, owned)


def read_character(typed: Mapping[str, object], sheet: Sheet | None = None) -> Reading:
    """Read a PC's options. `sheet` is the sheet that they will change, if there is one."""
    given, stats = _given(typed)
    line = characters.split_character(stats)
    fields = _fields(line.rest)
    _require_stats(stats, bool(fields.known or line.options))
    overriding = {stat: given.pop(stat) for stat in STATS if stat in given}
    scores = characters.read_scores(characters.take_stats(fields) | overriding)
    line.options |= scores.options
    if "class" in line.options:
        # A class stops hit dice from setting the Hit Die and the saves. Its name is put in later.
        fields.known["class"] = "none"
    ac = leading(fields.known.get("ac", ""))
    if line.options.get("level") and ac and ac.value <= characters.HIGHEST_DESCENDING_AC:
        fields.known["dac"] = fields.known.pop("ac")
    reading = _read(
        given,
        fields,
        sheet.arsenal if sheet else (),
        lambda reading, options: characters.add_character(reading, line, sheet, options),
    )
    if not sheet and nearest_class(reading.options.get("class", "")) == "monk":
        characters.train_monk(reading)
    if "thac0" in fields.known:
        characters.judge_thac0(reading)
    # Only a stat line states totals. STR and DEX are added to what an option gives.
    if "attack" in given:
        reading.options["total attack"] = False
    if typed.get("damage") is not None:
        reading.options.pop("total damage", None)
    reading.notes += scores.notes
    return reading


def _given(typed: Mapping[str, object]) -> tuple[dict[str, object], str]:
    """Return the options that were given, and apart from them the stat line."""
    given = {name: value for name, value in typed.items() if value is not None}
    stats = str(given.pop("stats", "")).strip()
    if len(stats) > LONGEST_LINE:
        raise Refusal(f"stats has at most {LONGEST_LINE:,} characters. Shorten it.")
    return given, stats


def _read(
    given: dict[str, object],
    fields: Fields,
    owned: Iterable[str],
    complete: Callable[[Reading, Options], None] | None = None,
) -> Reading:
    """Read the line's fields, let `complete` add to them, and put the options over them."""
    damage = tidy(str(given.get("damage", "")))
    if not is_date(damage) and (lists_attacks(damage) or riders.is_in(damage)):
        fields.known["damage"] = damage
        del given["damage"]
    options = read_options(given)
    if "weapon" in options and fields.known.keys() & {"damage", "attacks", "attack", "routine"}:
        fields.known["weapon"] = str(options["weapon"])
    reading = read_monster(fields, Customs())
    if complete:
        complete(reading, options)
    _override(reading, options)
    if "class" in reading.options:
        reading.notes += class_remarks(reading.options["class"])
    if "damage" in options and was_reworded(damage):
        reading.notes.append(f"{damage} is {compact(str(options['damage']))}")
    if "hd" in options and "d" not in str(given["hd"]).lower():
        sides = options["hd"]
        reading.notes.append(
            f"hd:{sides} is a d{sides}; for {sides} hit dice, use stats:HD {sides}"
        )
    if "arsenal" not in reading.options:
        _say_traits(reading, owned)
    return reading


def _fields(stats: str) -> Fields:
    fields = split_line(stats)
    if name := fields.known.pop("name", None):
        fields.rest.insert(0, name)
    return fields


def _require_stats(stats: str, any_known: bool) -> None:
    if stats and not any_known:
        raise Refusal(
            f"Nothing in “{tidy(stats)[:40]}” is a stat that I know. Give a stat line such as "
            "AC 5, HD 2, Dam 1d8, or options by name such as system armor, wounds 3."
        )


def _override(reading: Reading, options: Options) -> None:
    read = reading.options
    for name in options:
        for field in _OVERRIDES.get(name, ()):
            read.pop(field, None)
    if "weapon" in options and "weapon" in read:
        _put_in_hand(reading, str(options["weapon"]))
    if "routine" in read and ("damage" in options or "size" in options):
        read["routine"] = _updated_routine(read, options)
    if overridden := [name for name in options if read.get(name, options[name]) != options[name]]:
        reading.notes.append(f"options override {', '.join(overridden)}")
    reading.filled -= options.keys()
    read |= options


def _put_in_hand(reading: Reading, name: str) -> None:
    read = reading.options
    slots = [
        {field: read.pop(field + suffix) for field in WEAPON_FIELDS if field + suffix in read}
        for suffix in SUFFIXES
    ]
    chosen = next((slot for slot in slots if fold(str(slot.get("weapon"))) == fold(name)), None)
    if chosen is None and read.pop("routine", ""):
        reading.notes.append(f"{name} takes the place of the routine")
    slots = [chosen or {"weapon": name}, *(slot for slot in slots if slot is not chosen)]
    for suffix, slot in zip(SUFFIXES, slots, strict=False):
        read |= {field + suffix: value for field, value in slot.items()}


def _updated_routine(read: Options, options: Options) -> str:
    """Return the routine with the damage and size that options give to the weapon in hand."""
    in_hand, parts = str(read.get("weapon", "")), []
    for part in str(read["routine"]).split(", "):
        counted, _, damage = part.removesuffix(")").partition("(")
        if counted.partition(" x ")[2].strip() == in_hand:
            part = f"{counted}({options.get('damage', damage)}) {options.get('size', '')}".strip()
        parts.append(part)
    return ", ".join(parts)


def _say_traits(reading: Reading, owned: Iterable[str]) -> None:
    name = str(reading.options.get("weapon", ""))
    shown = [trait for trait in ("reach", "damage", "size") if trait not in reading.options]
    reading.notes = [note for note in reading.notes if not note.startswith(f"{name} is ")]
    if name and shown and fold(name) not in KNOWN_WEAPONS and not same_as(name, owned):
        reading.notes.append(traits_of(weapon_called(str(read_option("weapon", name))), shown))

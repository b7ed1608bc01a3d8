"""Says in a few words how a sheet has changed."""

from collections.abc import Collection

from bot.dice import STATS
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.routines import compact, spell_routine
from bot.rules.sheets.sheet import Character, field_values
from bot.rules.sheets.weapons import Weapon

_LABELS = {"hd": "Hit Die", "ac": "AC", "xp": "XP", "hit_dice": "hit dice"}
_TOLD_APART = ("class", "save", "scores", "skills")
# A reply to a change may be public, and these are private or long.
_ONLY_NAMED = ("notes", "gear")


def differences(
    before: Character, after: Character, unused: Collection[str] = ()
) -> dict[str, str]:
    """Return a phrase such as `hp 3 → 5` for each thing that changed, by that thing's label.

    The fields in `unused` are left out, unless nothing else has changed.
    """
    old, new, phrases = _facts(before, unused), _facts(after, unused), {}
    for label in old | new:
        was, now = old.get(label), new.get(label)
        if was == now:
            continue
        if label in _ONLY_NAMED:
            phrases[label] = f"{label} changed"
        elif now is None:
            phrases[label] = f"no more {label}"
        elif was is None:
            phrases[label] = f"new {label} {now}".rstrip()
        else:
            phrases[label] = f"{label} {was or 'unlimited'} → {now or 'unlimited'}"
    return differences(before, after) if unused and not phrases else phrases


def _facts(character: Character, unused: Collection[str]) -> dict[str, str]:
    sheet = character.sheet
    facts = {"name": character.name, "class": sheet.class_shown}
    for name, field, value in field_values(sheet):
        if name not in _TOLD_APART and name not in unused:
            shown = f"d{value}" if name == "hd" else value is not None and field.kind.show(value)
            facts[_LABELS.get(name, name)] = shown or "none"
    facts["saves"] = "/".join(str(sheet.save_against(save)) for save in SAVES)
    for stat in STATS:
        modifier = f"{sheet.stats.get(stat, 0):+}"
        score = sheet.scores.get(stat)
        facts[stat.upper()] = f"{score} ({modifier})" if score else modifier
    facts |= {"in hand": sheet.weapon, "routine": spell_routine(sheet.routine) or "none"}
    facts |= {f"weapon {weapon.name}": _traits(weapon, unused) for weapon in sheet.weapons}
    facts |= {f"skill {name}": roll for name, roll in sheet.skills.items()}
    for ability in sheet.abilities:
        facts[f"ability {ability.name}"] = f"(uses: {ability.uses})" if ability.uses else ""
    return facts


def _traits(weapon: Weapon, unused: Collection[str]) -> str:
    traits = {
        "damage": compact(weapon.damage) + (" in all" if weapon.total_damage else ""),
        "reach": weapon.reach,
        "size": weapon.size,
        "bonus": f"{weapon.bonus:+} to hit" if weapon.bonus else "",
        "proficient": "proficient" if weapon.proficient else "",
        "rider": weapon.rider,
    }
    return f"({', '.join(text for name, text in traits.items() if text and name not in unused)})"

"""Reads Cairn's stat lines, such as `4 HP, 1 Armor, 8 STR, 11 DEX, 14 WIL, dagger (d6)`."""

import re

from bot.importers import armor_points, naming, prose
from bot.importers.files.markdown import Line
from bot.importers.files.source import Source
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.attacks import Attack
from bot.importers.stat_lines.numbers import modifier_of

_LABEL = r"(?:HP|Armou?r|STR|DEX|WILL?)\b"
_NUMBER = rf"(?:\d{{1,3}} ?{_LABEL}|{_LABEL}:? ?\d{{1,3}})(?: ?\([^()]{{0,60}}\))?[,;. ]{{0,3}}"
_STATS = re.compile(rf"\b(?=\d{{1,3}} ?HP|HP:? ?\d)(?=.{{0,150}}\bWIL)(?:{_NUMBER}){{2,5}}", re.I)
_ATTACK = re.compile(r"([^,;.()]{1,60})\(([^()]{0,60}?\b\d?d\d[^()]{0,100})\)")
_DICE = re.compile(r"\b(\d?d\d+)((?: ?\+ ?\1)*)(?: ?\+ ?\d?d\d+)*")


def _read(source: Source) -> Found:
    found = Found()
    for above, line, stats, below in prose.entries(source.text, _STATS, found):
        name = naming.name_before(line.text[: stats.start()])[0] or _title(above)
        numbers = {
            re.sub(r"[^a-z]", "", part.partition("(")[0].lower())[:3]: int(
                re.findall(r"\d+", part)[0]
            )
            for part in re.findall(_NUMBER, stats[0], re.I)
        }
        record = Record(f"Line {line.number}", [("name", name)])
        record.cells += armor_points.cells(numbers["hp"], numbers.get("arm", 0))
        record.cells += [
            (stat, f"{modifier_of(numbers[stat]):+}") for stat in ("str", "dex") if stat in numbers
        ]
        record.attacks = [
            _attack(found, *pair) for pair in _ATTACK.findall(line.text[stats.end() :])
        ]
        for attack in record.attacks[1:]:
            attack.in_routine = False
        record.add_notes([line.text[stats.start() :], *(later.text for later in below)])
        found.add(record)
    return found


def _title(above: list[Line]) -> str:
    titles = [line for line in above if line.heading] or [
        line for line in above if naming.is_title(line.text)
    ]
    return naming.of_title(titles[-1].text) if titles else ""


def _attack(found: Found, name: str, inside: str) -> Attack:
    dice = next(_DICE.finditer(inside))
    damage = dice[0]
    if dice[2] and dice[1].startswith("d") and dice.end(2) == dice.end():
        damage = f"{1 + dice[2].count('+')}{dice[1]}kh1"
        found.said.append("Two dice such as d8+d8 keep the higher, as they do in Cairn.")
    name = re.sub(r"^(?:or|and) ", "", name.strip())
    return Attack(name, damage=damage, rider=inside[dice.end() :].strip(",; "))


FORMAT = Format("Cairn", lambda source: prose.is_mostly(source.text, _STATS), _read)

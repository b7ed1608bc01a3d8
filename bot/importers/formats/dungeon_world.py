"""Reads Dungeon World's monsters: a name and tags, above `Bite (d8+1 damage) 10 HP 3 Armor`."""

import re

from bot.importers import armor_points, naming, prose
from bot.importers.files.source import Source
from bot.importers.records import Format, Found, Record
from bot.importers.stat_lines.attacks import Attack

_STATS = re.compile(r"\b(\d{1,3}) ?HP[,;|. ]{1,9}(\d\d?) ?Armou?r\b(?!.{0,20}\bSTR\b)", re.I)
_ATTACK = re.compile(r"([^|:;.()]{1,60})\(([^()]{0,40}d\d[^()]{0,100})\)[,;| ]*$")
_DAMAGE = re.compile(r"(?:([bw]) ?\[ ?)?(\d?d\d+)([-+]\d+)? ?\]?( ?[-+] ?\d+(?! piercing))?", re.I)
_TAGS = re.compile(
    r"(?:^|[|(:, ])(?:Solitary|Group|Horde|Tiny|Small|Large|Huge|Magical|Devious|Stealthy|Divine"
    r"|Intelligent|Organized|Cautious|Hoarder|Planar|Construct|Terrifying|Amorphous)(?:[,)].*|$)"
)


def _read(source: Source) -> Found:
    found = Found()
    for above, line, stats, below in prose.entries(source.text, _STATS, found):
        lines = [earlier.text for earlier in above[-4:]] + [line.text[: stats.start()]]
        lines = list(filter(None, lines))
        record = Record(f"Line {line.number}", armor_points.cells(int(stats[1]), int(stats[2])))
        record.attacks = []
        if attack := _ATTACK.search(lines[-1][-300:] if lines else ""):
            lines[-1] = lines[-1].removesuffix(attack[0])
            record.attacks.append(_attack(attack[1], attack[2], below[0].text if below else ""))
        names = (_name(text) for text in reversed(lines))
        record.cells.insert(0, ("name", next(filter(None, names), "")))
        record.add_notes(
            [attack[0].strip("|,; ") if attack else "", *(later.text for later in below)]
        )
        found.add(record)
    return found


def _name(text: str) -> str:
    """Return the name in a line, without its tags. A line of only tags has none."""
    first, *others = (part.strip() for part in text.strip("| ").split("|"))
    name = first if others else _TAGS.sub("", first)
    return naming.of_title(name) if naming.is_title(name.strip(",:- ")) else ""


def _attack(name: str, inside: str, tags: str) -> Attack:
    damage = next(_DAMAGE.finditer(inside))
    kept = {"b": "kh1", "w": "kl1"}.get((damage[1] or "").lower(), "")
    is_far = re.match(r"(?:Near|Far)\b", tags) and not re.search("Close|Reach|Hand", tags)
    dice = f"{damage[2]}{kept}{damage[3] or ''}{damage[4] or ''}"
    return Attack(name.strip(), damage=dice, ranged=bool(is_far))


FORMAT = Format("Dungeon World", lambda source: prose.is_mostly(source.text, _STATS), _read)

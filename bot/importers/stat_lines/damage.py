"""Reads the damage in a stat line, where dice are mixed with names, poisons and other remarks."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from bot.importers.stat_lines import riders
from bot.importers.stat_lines.numbers import LARGEST, unreadable
from bot.refusal import Refusal
from bot.rules.sheets.amounts import dice_of_range, is_date, read_amount, six_sided
from bot.rules.sheets.routines import compact, require_short
from bot.rules.sheets.weapons import NO_DAMAGE, kind_of


class Damage(Struct):
    dice: str
    words: str = ""
    """The text other than the dice. It may include the name of an attack."""
    unread: bool = False
    """True if some words are not understood, so the text belongs in the notes."""
    rider: str = ""
    alternative: bool = False
    by_weapon: bool = False
    listed: bool = False
    """True if it follows a slash, which makes it an attack even if it has no dice."""

    @property
    def name(self) -> str:
        name = re.split(r"[+(,]|\bor\b", self.words.lstrip("("))[0].strip(" )")
        return name if kind_of(name) and not self.by_weapon else ""


_ROLL = r"\d*d(?:\d+|%)(?:k[hl]\d+|!)?|\d+(?: ?- ?| to )\d+(?!d?\d)"
_FIRST = re.compile(
    rf"^\d+(?![\d'’%]|d\d|\.\d)(?! ?- ?\d| to \d)|(?<![\w.])(?:{_ROLL})", re.I | re.A
)
_TERM = re.compile(
    rf"(?P<type>(?: [a-z]+){{0,2}}?) ?(?P<sign>[-+]|plus\b) ?"
    rf"(?P<term>{_ROLL}|\d+(?![\d'’%])|(?:str|dex)\b(?! [a-z]))"
    r"| ?(?P<factor>[x*/] ?\d+)(?![\d-]|d\d)",
    re.I | re.A,
)
# A number before these words is not the attack's damage: 1d6/round, 1 level, 2d4 turns.
_NOT_DAMAGE = re.compile(
    r"(?: (?:hp|points?|pts?)\.?)?(?: of)?(?: ?/ ?(?:r|turn|day)|(?: [a-z]+)? (?:per|each|a|every) "
    r"(?:round|turn)| (?:levels?|rounds?|turns?|days?|hours?|minutes?|years?|feet|ft|to hit|str"
    r"|strength|con|constitution|dex|dexterity|wis|wisdom|int|cha|energy|life|if|on a)\b)",
    re.I,
)
_BY_WEAPON = re.compile(r"(?:\b(?:by|as|per) |^)weapons?(?: type)?(?: ?([-+]) ?(\d+))?", re.I)
_BROKEN = re.compile(r"\b\d+d(?![\d%a-z])|\dd\d+ ?[-+] ?$|\dd\d+d|^-\d|\d\.\d", re.I)
_TYPES = (
    "acid|bludgeoning|cold|electric(?:al|ity)?|fire|force|frost|heat|lightning|necrotic|piercing"
    "|psychic|radiant|slashing|thunder"
)
# After the first dice, poison is a rider unless it is called damage. After later dice it is a type.
_FIRST_TYPE = re.compile(rf"(?: points of)? ({_TYPES}|poison(?= damage))\b(?: damage)?", re.I)
_LATER_TYPE = re.compile(rf" ({_TYPES}|poison)\b(?: damage)?", re.I)
_BEST_OR_WORST = re.compile(r"\b([bw]) ?\[ ?(\dd\d+) ?\]")
_LABELS = re.compile(r"\[[^][]*\]|\b(?:str|dex|con|int|wis|cha)\b", re.I)
_WORD = re.compile(r"(?<![\da-z])[a-z]{2}", re.I)
_JOINTS = re.compile(
    r",? ?\bor\b|[,;&]|\band\b|/(?! ?(?:r\b|rd|rnd|round|turn|touch|day|level|hit|attack))", re.I
)
_REPEATED = re.compile(r"^(\d\d?) ?x ?(?=\d*d\d|\d+-\d)| ?\( ?x ?(\d\d?) ?\)| ?x ?([2-9])$", re.I)


def outside_brackets(
    text: str, joints: re.Pattern[str], brackets: str = "()[]"
) -> Iterator[tuple[str, str]]:
    """Split text at the `joints` outside brackets. Yield each joint with the part after it."""
    start, joint = 0, ""
    for found in joints.finditer(text):
        before = text[: found.start()]
        if sum(map(before.count, brackets[::2])) <= sum(map(before.count, brackets[1::2])):
            yield joint, text[start : found.start()].strip()
            start, joint = found.end(), found[0].strip(", ").lower() or ","
    yield joint, text[start:].strip()


def damage_list(text: str, attacks: int, said: list[str]) -> list[Damage]:
    """Read a field of damage for this number of attacks. Each guess is added to `said`."""
    if is_date(text):
        raise unreadable(text, "damage", "1d6")
    halved = re.fullmatch(r"[^/]*d\d[^/]*/ ?[2-4]", text, re.I)
    damages: list[Damage] = []
    alternative = False
    for joint, part in [("", text)] if halved else outside_brackets(text, _JOINTS):
        repeated = _REPEATED.search(part)
        if repeated and repeated[3] and attacks < int(repeated[3]):
            repeated = None
        damage = one_damage(part.replace(repeated[0], "") if repeated else part, said)
        if damages and joint == "or" and damage.by_weapon and damages[-1].dice != NO_DAMAGE:
            if not damages[-1].name:
                damages[-1].words += " weapon"
                damages[-1].by_weapon = True
                continue
        elif damages and joint == "or" and damage.dice == NO_DAMAGE:
            damages[-1].unread = True
            if kind_of(part) and not riders.EFFECT.search(part):
                damages[-1].words += f" or {part}"
            continue
        damage.listed = joint == "/" and bool(damages)
        wordy = damage.listed and damage.dice == NO_DAMAGE and damage.unread
        if wordy and not (riders.EFFECT.search(part) or kind_of(part)):
            raise unreadable(text, "damage", "1d4/1d4/1d8")
        if part:
            damage.alternative = alternative = joint == "or" or (alternative and joint == "/")
            damages += [damage] * (int(next(filter(None, repeated.groups()))) if repeated else 1)
            require_short(len(damages) // 2)
    has_dice = any(damage.dice != NO_DAMAGE for damage in damages)
    if not has_dice and text != "0" and not riders.EFFECT.search(text):
        raise unreadable(text, "damage", "1d6, 2-8 or 1d4/1d4/1d8")
    return damages


def one_damage(text: str, said: list[str]) -> Damage:
    if (as_dice := six_sided(text)) != text:
        said.append(f"{text[:40]} is {as_dice[:40]}")
        text = as_dice
    text = _BEST_OR_WORST.sub(lambda roll: roll[2] + ("kh1" if roll[1] == "b" else "kl1"), text)
    if _BROKEN.search(text) or is_date(text):
        raise unreadable(text, "damage", "1d6 or 2-8")
    if not _WORD.search(_LABELS.sub("", text)) and re.search(r"[*(\[]|\dd\d+[a-z!]", text):
        with suppress(Refusal):
            if "#" not in (exact := read_amount(text).text):
                return Damage(exact)
    # An average may come first: 7 (2d6).
    text = re.sub(r"^\d+ ?\((\d+d\d[^()]*)\)", r"\1", text)
    first, weapon = _FIRST.search(text), _BY_WEAPON.search(text)
    if weapon and (first is None or first.start() >= weapon.start()):
        if first and first.start() > weapon.end() and text[weapon.end() :].startswith(" ("):
            return Damage(one_damage(text[first.start() :].rstrip(")"), said).dice, "weapon")
        dice = read_amount(f"1d6{weapon[1] or ''}{weapon[2] or ''}").text
        rider = riders.after_dice(text[weapon.end() :])
        return Damage(dice, "weapon", weapon.end() < len(text) and not rider, rider, by_weapon=True)
    if first is None or first[0] == "0" or _NOT_DAMAGE.match(text, first.end()):
        unread = text.lower() not in ("none", "nil", "0", "")
        return Damage(NO_DAMAGE, text, unread, riders.alone(text))
    dice, at, types = _rolled(first[0], text, said), first.end(), ""
    if label := _FIRST_TYPE.match(text, at):
        dice, at, types = f"{dice}[{label[1].lower()}]", label.end(), label[1]
    while (term := _TERM.match(text, at)) and not _NOT_DAMAGE.match(text, term.end()):
        if term["factor"] and term["factor"][0] == "/" and "/" in text[term.end() :]:
            break
        if term["factor"]:
            dice = f"({dice})" if "+" in dice or "-" in dice else dice
            dice += term["factor"].lower().replace("x", "*")
        else:
            dice += ("-" if term["sign"] == "-" else "+") + _rolled(term["term"], text, said)
        at, types = term.end(), types + (term["type"] or "")
        is_roll = term["term"] and not term["term"].isdigit()
        if label := (_LATER_TYPE if is_roll else _FIRST_TYPE).match(text, at):
            dice, at, types = f"{dice}[{label[1].lower()}]", label.end(), f"{types} {label[1]}"
    words = " ".join(f"{text[: first.start()]} {types} {text[at:]}".split())
    words = re.sub(r"(?i)\(\s*\)|^(?:hp|points?|damage|dmg)\b|\b(?:each|per)\b", "", words).strip()
    try:
        dice = read_amount(dice).text
    except Refusal as refusal:
        cause = str(refusal).splitlines()[0]
        raise Refusal(f"“{text[:40]}” will not do for damage. {cause}") from None
    further = re.finditer(rf"{_ROLL}|[*x] ?\d+|\+ ?\d+", text[at:], re.I)
    rider = riders.after_dice(text[at:])
    more_dice = any(not _NOT_DAMAGE.match(text, at + extra.end()) for extra in further)
    if more_dice and not (weapon or rider):
        said.append(f"of damage {text[:60]}, {compact(dice)} is taken")
    plain = re.fullmatch(r"[a-z ]*", words, re.I) and (not words or kind_of(words.split()[-1]))
    is_read = plain or rider or words == "or by weapon" or ("[" in dice and at == len(text))
    return Damage(dice, words, not is_read, rider)


def _rolled(term: str, text: str, said: list[str]) -> str:
    """Turn a range such as `2-8` into dice. `text` is the whole field, for a refusal to quote."""
    if any(len(number) > len(str(LARGEST)) for number in re.findall(r"\d+", term)):
        raise unreadable(text, "damage", "1d6")
    span = re.fullmatch(r"(\d+)(?: ?- ?| to )(\d+)", term)
    if span is None:
        return term
    dice = dice_of_range(int(span[1]), int(span[2]))
    if dice is None and span[1] == "0" and int(span[2]):
        dice = f"1d{int(span[2]) + 1}-1"
    if dice is None:
        raise unreadable(text, "damage", "1d6 or 2-8")
    said.append(f"{term} is {dice}")
    return dice

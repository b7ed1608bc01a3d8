"""Reads a monster's attacks and their damage, which may be in one field or in two."""

import re
from itertools import groupby, pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from bot.importers.stat_lines import riders
from bot.importers.stat_lines.damage import Damage, damage_list, one_damage, outside_brackets
from bot.rules.sheets.names import LONGEST_NAME, fold, tidy
from bot.rules.sheets.routines import compact, require_short
from bot.rules.sheets.weapons import NO_DAMAGE, kind_of, singulars


class Attack(Struct):
    name: str = ""
    count: int | None = None
    damage: str | None = None
    bonus: int | None = None
    ranged: bool = False
    joint: str = ""
    """The word or sign between this attack and the one before it, such as "or"."""
    in_routine: bool = True
    rider: str = ""

    def take(self, damage: Damage) -> None:
        self.damage = damage.dice
        self.add_rider(damage.rider)

    def add_rider(self, rider: str) -> None:
        if rider not in self.rider:
            self.rider = f"{self.rider}, {rider}" if self.rider else rider


class Attacks(Struct):
    routine: list[Attack] = []
    """The attacks of one round, in order. Two claws are two items."""
    others: list[Attack] = []
    said: list[str] = []
    keep: bool = False
    """True if something was left unread, so the text belongs in the notes."""


NOTHING = re.compile(r"(?:none|nil|no attacks?|0)(?![\w/-])", re.I)

_JOINTS = re.compile(r",? ?\bor\b|[,;/&]|\band\b|\bplus\b|\+(?= ?[a-ce-z]| \d+ (?:x )?[a-z])", re.I)
NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SOME = re.compile(
    r"(?i)(?:^|(?<=[,/;] )|(?<=and )|(?<=[,/;]))(\d+)(?:(?: ?- ?| to | or )\d+)+(?= ?x | [a-z]|$)"
)
_COUNT = re.compile(
    rf"(\d{{1,9}})(?![-\d]|d\d)(?: ?[x*](?![a-z]{{2}}))?|({'|'.join(NUMERALS)}) ", re.I
)
_TIMES = re.compile(r"\(? ?\bx ?(\d\d?)\b ?\)?|\((\d\d?) ?x\)", re.I)
_BRACKET = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_BONUS = re.compile(
    r"(?<![\w)])([-+]\d\d?)(?![\d-]|d\d)(?: (?:to hit|melee|ranged|missile(?: fire)?))?"
)
_BRACKETED_BONUS = re.compile(r"([-+]\d\d?)(?: to hit| attack bonus)?(?:$|[,;] ?)", re.I)
_DICE = re.compile(r"(?<![a-z])\d*d\d|\d-\d|\bby weapon", re.I)
_POINTS = re.compile(r"(?<=[a-z] )\d{1,3}(?= ?(?:hp|points?|pts|damage|dmg)\b)", re.I)
_UNJOINED = re.compile(
    r"(\((?:\d|by weapon)[^()]*\)) (?!or\b|and\b|plus\b|x ?\d)(?=[\w ]+(?:[-+]\d+ )?\()", re.I
)
_FAR = re.compile(r"far|thrown|ranged?\b.*|\d+['’] range", re.I)
_NO_ATTACK = re.compile(
    r"(?:by |as )?(?:magic|special|spells?|see .*|etc\.?|each|all|other)|", re.I
)
_HARMLESS = re.compile(
    r"\b(?:gaze|breath|breathes?|spells?|magic|special|charm|web|wail|shriek|lightning|ray)\b", re.I
)
_HURTS = re.compile(r"\b(?:claw|bite|talon|beak|tusk|hoo[fv]|fist|kick|slam|gore|pincer)", re.I)
_TRAILING_LIST = re.compile(
    r"([^()]+?) \(?((?:\d*d\d+|\d+-\d+)[-+\d]*(?: ?/ ?\d*[-d]\d[-+\d]*)+)\)?"
)
_WEAPON = re.compile(r"^(?:by|as|per) weapon.*", re.I)


def read_attacks(attacks: str, damage: str, weapon: str = "") -> Attacks:
    """Read the two fields, of which one may be empty. An unnamed attack is called `weapon`."""
    read = Attacks()
    trailing = _TRAILING_LIST.fullmatch(attacks)
    if trailing and not damage and not _DICE.search(trailing[1]):
        attacks, damage = trailing[1], trailing[2]
    listed = [] if NOTHING.match(attacks) else _listed(attacks, bool(damage), read)
    real = [one for one in listed if one.count or one.damage or not _NO_ATTACK.fullmatch(one.name)]
    if real and len(real) < len(listed):
        listed, read.keep = real, True
    if damage and any(attack.damage for attack in listed):
        read.keep = True
        if _DICE.search(damage):
            read.said.append(f"the attacks give their own damage, so {damage[:40]} is a note")
    elif damage:
        damages = damage_list(damage, sum(other.count or 1 for other in listed), read.said)
        read.keep |= any(damage.unread for damage in damages)
        _share_last_rider(damages, read)
        listed = _matched(listed, damages, read)
        _attach_loose_riders(listed, damages)
    in_routine = (attack.damage for attack in listed if attack.in_routine)
    given = [dice for dice in in_routine if dice and dice != NO_DAMAGE]
    previous = Attack()
    for attack in listed:
        attack.name = attack.name or weapon
        added = attack.joint in ("+", "plus") and attack.count is None
        if added and read.routine and attack.damage in (None, NO_DAMAGE):
            if attack.name not in previous.rider.lower():
                terms = f" ({attack.rider})" if attack.rider and not damage else ""
                previous.add_rider(riders.alone(attack.name + terms))
            read.keep = True
            continue
        previous = attack
        if attack.damage is None and _deals_none(attack.name, listed):
            attack.damage = NO_DAMAGE
        elif attack.damage is None and attack.in_routine and len(given) == 1:
            attack.damage = given[0]
            read.said.append(f"{compact(given[0])} serves {attack.name or 'each attack'} too")
        if attack.in_routine and not (added and read.routine):
            require_short(len(read.routine) + (attack.count or 1))
            read.routine += [attack] * (attack.count or 1)
        else:
            read.others.append(attack)
    if not read.routine and read.others:
        read.routine.append(read.others.pop(0))
    for attack in listed:
        attack.rider = riders.of_attack(attack.rider, attack.name)
    _set_riders_apart(read.routine)
    return read


def arrange(attacks: list[Attack]) -> Attacks:
    """Read the damage of attacks that a file gives one by one, and lay out their routine."""
    read = Attacks()
    for given in attacks:
        attack = replace(given, name=_name(given.name) or "attack", rider="")
        if given.damage:
            attack.take(one_damage(given.damage, read.said))
        attack.add_rider(given.rider)
        attack.rider = riders.of_attack(attack.rider, attack.name)
        if attack.in_routine:
            require_short(len(read.routine) + (attack.count or 1))
            read.routine += [attack] * max(attack.count or 1, 1)
        else:
            read.others.append(attack)
    if not read.routine and read.others:
        read.routine.append(read.others.pop(0))
    return read


def _share_last_rider(damages: list[Damage], read: Attacks) -> None:
    """Give the last damage's added effect to all the others, if they all have the same dice.

    An example is `1d3/1d3/1d3 + paralysis`. A note about this guess is added to `read`.
    """
    *others, last = damages or [Damage(NO_DAMAGE)]
    if (
        last.listed
        and last.rider
        and all(one.dice == last.dice and not one.words for one in others)
    ):
        read.said.append(f"{last.rider} is taken to go with every attack")
        for damage in others:
            damage.rider = last.rider


def _attach_loose_riders(attacks: list[Attack], damages: list[Damage]) -> None:
    """In `1d8, poison`, give the poison to the attack before it, unless another one has it."""
    for before, damage in pairwise(damages):
        is_taken = any(damage.rider in attack.rider for attack in attacks)
        if damage.dice == NO_DAMAGE and not (
            is_taken or damage.alternative or kind_of(damage.rider)
        ):
            last = [one for one in attacks if one.damage == before.dice][-1:]
            for attack in attacks if damage.words.startswith(("all", "each")) else last:
                attack.add_rider(damage.rider)


def _set_riders_apart(routine: list[Attack]) -> None:
    """A rider belongs to a weapon, so rename attacks that share a name but not their rider."""
    first: dict[str, str] = {}
    for place, attack in enumerate(routine, 1):
        if first.setdefault(attack.name, attack.rider) != attack.rider:
            attack.name = f"{attack.name[: LONGEST_NAME - 3] or 'attack'} {place}"


def _deals_none(name: str, listed: list[Attack]) -> bool:
    """Tell whether an attack with no damage given is harmless. A sword or a claw is not."""
    if _HARMLESS.search(name):
        return True
    if _HURTS.search(name):
        return False
    kind = kind_of(name)
    return (kind is None or kind.reach == "unarmed") and any(other.damage for other in listed)


def _listed(text: str, damage_apart: bool, read: Attacks) -> list[Attack]:
    """Split a field into attacks. `damage_apart` means that the damage has a field of its own.

    Notes about anything that had to be guessed or left unread are added to `read`.
    """
    text = re.sub(r"(?i)^att(?:acks?)?\b:? ", "", text)
    # Labyrinth Lord gives the total first, and the names in brackets: 3 (2 claws, 1 bite).
    wrapped = re.fullmatch(r"(\d+)(?: or \d+)? ?\(([^()]*)\)", text)
    if wrapped and not _DICE.search(wrapped[2]) and re.search("[a-z]", wrapped[2], re.I):
        inside = _listed(wrapped[2], damage_apart, read)
        routine = [attack for attack in inside if attack.in_routine]
        if len(routine) == 1 and routine[0].count is None:
            routine[0].count = int(wrapped[1])
        return inside
    if re.fullmatch(r"[35]/2|1/[2-4]", text):
        text, read.keep = str(max(1, int(text[0]) // 2)), True
        read.said.append(f"attacks over several rounds are {text} a round")
    if some := _SOME.search(text) if damage_apart or "(" in text or " x " in text else None:
        read.said.append(f"of {some[0]} attacks, the first number is taken")
        text, read.keep = _SOME.sub(r"\1", text), True
    text = _UNJOINED.sub(r"\1, ", re.sub(r" \+ (\d+) ?\(", r" +\1 (", text))
    attacks: list[Attack] = []
    first_routine, grouped = True, False
    for joint, part in outside_brackets(text, _JOINTS, "()"):
        opens, closes = part.startswith("["), part.endswith("]") and part.count("[") < 2
        attack = _attack(part.strip("[] ") if opens or grouped else part, damage_apart, read)
        if attack is None:
            continue
        attack.joint = joint
        previous = attacks[-1] if attacks else None
        if previous and previous.damage and attack.damage and joint in ("&", "/", "and"):
            attack.name = attack.name or previous.name
        if previous and previous.count and joint == "/" and attack.damage and not attack.count:
            joint = joint if previous.damage or previous.count > 1 else "or"
        if previous and joint == "or":
            shared = attack.count is None and attack.damage and not (previous.damage or opens)
            if shared and not _HARMLESS.search(previous.name):
                previous.name = f"{previous.name} or {attack.name}"[:LONGEST_NAME].strip()
                previous.damage, previous.bonus = attack.damage, attack.bonus
                previous.rider = attack.rider
                continue
            # In "bite or breath, 1 tail" the breath replaces only the bite, and not the tail.
            first_routine &= grouped or (attack.count is None and not opens and text[0] != "[")
            attack.in_routine = False
        attack.in_routine &= first_routine
        grouped = (grouped or opens) and not closes
        attacks.append(attack)
    return attacks


def _attack(text: str, damage_apart: bool, read: Attacks) -> Attack | None:
    attack = Attack()
    text = re.sub(r"^[a-z ]+: ?(?=\d+ ?x? [a-z])", "", text, flags=re.I)
    if damage_apart and (rolled := re.match(r"\d*d\d+ (?=[a-z])", text, re.I)):
        read.said.append(f"{text} are taken as one attack")
        text, read.keep = f"1 {text[rolled.end() :]}", True
    if count := _COUNT.match(text):
        attack.count = int(count[1]) if count[1] else NUMERALS.index(count[2].lower()) + 1
        text = text[count.end() :]
    brackets, text = _BRACKET.findall(text), _BRACKET.sub(" ", text)
    dice_outside = _DICE.search(text) or _POINTS.search(text)
    for inside in brackets:
        _bracket(attack, inside.strip(), damage_apart, read)
    if dice_outside and attack.damage == NO_DAMAGE:
        attack.damage = None
    if times := _TIMES.search(text):
        attack.count, text = int(times[1] or times[2]), _TIMES.sub(" ", text)
    if damage_apart:
        text = _WEAPON.sub("weapon", text.strip())
    if attack.damage is None and (dice := _DICE.search(text) or _POINTS.search(text)):
        start = len(text[: dice.start()].rstrip("0123456789"))
        damage = one_damage(text[start:], read.said)
        attack.take(damage)
        read.keep |= damage.unread
        text = text[:start] or damage.words
    # In `+1 greatsword +7`, the first plus is part of the name.
    for bonus in list(_BONUS.finditer(text))[-1:]:
        attack.bonus, text = int(bonus[1]), f"{text[: bonus.start()]} {text[bonus.end() :]}"
    attack.name = _name(text)
    return None if attack.count == 0 or attack == Attack() else attack


def _bracket(attack: Attack, inside: str, damage_apart: bool, read: Attacks) -> None:
    if bonus := _BRACKETED_BONUS.match(inside):
        if damage_apart:
            read.keep = True
            return
        attack.bonus, inside = int(bonus[1]), inside[bonus.end() :]
    if times := _TIMES.fullmatch(f"({inside})"):
        attack.count = int(times[1] or times[2])
    elif damage_apart and inside.isdigit() and attack.count is None:
        attack.count = int(inside[:9])
    elif _FAR.fullmatch(inside):
        attack.ranged = True
    elif re.fullmatch(r"(?:close|double|near|far|[/ ])*", inside, re.I):
        return
    elif attack.damage in (None, NO_DAMAGE) and (not damage_apart or _DICE.match(inside)):
        damage = one_damage(inside, read.said)
        attack.take(damage)
        read.keep |= damage.unread
    else:
        attack.add_rider(riders.alone(inside) if riders.EFFECT.match(inside) else "")
        read.keep = True


def _name(text: str) -> str:
    name = " ".join(text.split()).strip(" .:*-[]()")
    name = re.sub(r"(?i)^(?:an?|x|with) |(?:^| )(?:attacks?|each|for|at|per \w+)$", "", name)
    name = _WEAPON.sub("weapon", name)
    return tidy(name.lower())[:LONGEST_NAME].strip() if fold(name) else ""


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", fold(text))
    return {stem.removesuffix("er") for word in words for stem in singulars(word)} - {"the", "see"}


def _matched(attacks: list[Attack], damages: list[Damage], read: Attacks) -> list[Attack]:
    """Give each attack its damage. Names are matched first, and the rest goes in order."""
    if not any(attack.name for attack in attacks):
        return _unnamed(attacks[0] if attacks else Attack(), damages, read)
    unused, bare = list(damages), []
    for attack in attacks:
        stems = _stems(attack.name)
        offered = damages
        if attack.joint == "+" and attack.count is None:
            offered = [
                one for one in unused if one.dice == NO_DAMAGE or not stems & _stems(one.rider)
            ]
        named = [damage for damage in offered if stems & _stems(damage.words)]
        if not named:
            bare.append(attack)
            continue
        best = max(named, key=lambda one: (len(stems & _stems(one.words)), one in unused))
        attack.take(best if best.dice != NO_DAMAGE or len(named) == 1 else named[-1])
        unused = [damage for damage in unused if damage is not best]
    if len(bare) < len(attacks):
        unused = [damage for damage in unused if damage.dice != NO_DAMAGE or not damage.words]
    attacks = _in_order(attacks, bare, unused, read)
    if len(damages) == 1:
        for attack in attacks:
            if attack.damage is None and attack.count and not _HARMLESS.search(attack.name):
                attack.take(damages[0])
    # In "1 horn/head butt", the slash joins two names of one attack.
    for first, second in pairwise(attacks):
        if second.joint == "/" and second.count is None and first.damage is None and second.damage:
            second.count, first.count = first.count, 0
    return [attack for attack in attacks if attack.count != 0]


def _in_order(
    attacks: list[Attack], bare: list[Attack], damages: list[Damage], read: Attacks
) -> list[Attack]:
    """Give out the damages, in order, to the attacks in `bare`, which have none yet."""
    first = [damage for damage in damages if not damage.alternative] or damages
    routine = [attack for attack in bare if attack.in_routine]
    if len(first) < sum(attack.count or 1 for attack in routine):
        real = [attack for attack in routine if not _HARMLESS.search(attack.name)]
        routine = [attack for attack in real if attack.joint != "+" or attack.count] or routine
    unused = [damage for damage in damages if not any(damage is other for other in first)]
    spare = unused if routine else damages
    blows = sum(attack.count or 1 for attack in routine)
    require_short(blows)
    if len(routine) == 1 and routine[0].count is None and len(attacks) == 1:
        routine[0].count = blows = sum(damage.dice != NO_DAMAGE for damage in first) or 1
    parts: dict[int, list[Attack]] = {}
    if len(first) >= blows > len(routine):
        each = iter(first)
        for attack in routine:
            own = [next(each) for _ in range(attack.count or 1)]
            parts[id(attack)] = [
                replace(attack, damage=dice, rider=rider or attack.rider, count=len(list(alike)))
                for (dice, rider), alike in groupby(own, attrgetter("dice", "rider"))
            ]
        spare = [*each, *spare]
    elif first and routine:
        for place, attack in enumerate(routine):
            attack.take(first[min(place, len(first) - 1)])
        if 1 < len(first) < len(routine):
            read.said.append("the last damage serves the attacks that have none")
        spare = [*first[len(routine) :], *spare]
    for attack in bare:
        if attack.damage is None and id(attack) not in parts:
            if spare:
                attack.take(spare.pop(0))
            elif len(damages) == 1 and not _HARMLESS.search(attack.name) and attack.joint != "+":
                attack.take(damages[0])
    _report_unused(spare, read)
    return [part for attack in attacks for part in parts.get(id(attack), [attack])]


def _unnamed(counted: Attack, damages: list[Damage], read: Attacks) -> list[Attack]:
    first = [damage for damage in damages if not damage.alternative]
    first = [damage for damage in first if damage.dice != NO_DAMAGE or damage.listed] or first[:1]
    count = counted.count or len(first)
    if 1 < len(first) < count:
        read.said.append(f"{count} attacks have {len(first)} damages, so the first is repeated")
    attacks = [
        _nameless(damage, counted.bonus, in_routine=place < count)
        for place, damage in enumerate(first)
    ]
    if attacks:
        attacks[0].count = max(1, count - len(first) + 1)
    others = [damage for damage in damages if damage.alternative]
    attacks += [_nameless(other, None, in_routine=False) for other in others]
    nameless = [attack for attack in attacks if not (attack.in_routine or attack.name)]
    _report_unused([Damage(attack.damage or "") for attack in nameless], read)
    return [attack for attack in attacks if attack not in nameless]


def _nameless(damage: Damage, bonus: int | None, *, in_routine: bool) -> Attack:
    name = _name(damage.name)
    return Attack(name, 1, damage.dice, bonus, in_routine=in_routine, rider=damage.rider)


def _report_unused(damages: list[Damage], read: Attacks) -> None:
    for damage in damages:
        read.keep = True
        if damage.dice != NO_DAMAGE and not damage.by_weapon:
            read.said.append(f"damage {compact(damage.dice)} belongs to no attack, and is left out")

"""Turns a monster's fields into sheet options, with notes on how they were read."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from bot.dice import STATS
from bot.importers.files.text import one_line
from bot.importers.stat_lines import numbers
from bot.importers.stat_lines.attacks import NOTHING, Attack, arrange, read_attacks
from bot.importers.stat_lines.defenses import read_defenses
from bot.importers.stat_lines.fields import Fields, plain_signs
from bot.importers.stat_lines.labels import LISTS
from bot.importers.stat_lines.numbers import LARGEST, LONGEST_VALUE, HitDice, leading, unreadable
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.amounts import average, size_by
from bot.rules.sheets.fields import YesNo
from bot.rules.sheets.names import fold, listed
from bot.rules.sheets.options import BY_NAME, MOST_WEAPONS, SUFFIXES, read_option
from bot.rules.sheets.routines import compact, spell_routine
from bot.rules.sheets.sheet import LONGEST_NOTES, MOST_XP, Options
from bot.rules.sheets.weapons import NO_DAMAGE, Weapon, kind_of, weapon_called

UNNAMED = "attack"
NO_ATTACK = "no attack is given, so a new sheet gets a sword"

# Other games use these words for other things.
_SHARED_WORDS = ("class", "size", "armor", "reach", "bonus", "system", *SAVES)
_SHARED_WORDS += ("gp", "sp", "cp", "gear", "dead")
_ONE_DIE = re.compile(r"d\d+", re.I)
_RANGE = re.compile(r"\d+\D{1,4}\d+ is ")
_UNLABELLED = re.compile(r"[,;] (?:\d\d? ?x? )?([a-z -]+) (?:[-+]\d+ )?\(?\d*d\d", re.I)
_SIGNED = re.compile(r"[-+] ?\d+(?: to hit)?", re.I)


class Reading(Struct):
    options: Options = {}
    notes: list[str] = []
    """Remarks in plain text that say how the monster was read and what was guessed."""
    filled: set[str] = set()
    """The options that were not given, but were worked out from the hit dice or armor class."""
    doubts: list[str] = []
    """Those of the notes that tell of a guess or a default for armor class or attacks."""
    each_hp: list[int] = []
    """All the numbers of a list such as `hp 8, 8, 7`. The option `hp` is the first of them."""


class Customs(Struct, frozen=True):
    """Holds the conventions of a whole file. Where one is None, each monster is judged alone."""

    descending: bool | None = None
    hd_counts: bool = True
    scores: bool | None = None
    other_morale: bool = False
    in_file: bool = False
    told: bool = False
    """True if the user has said whether armor class ascends or descends."""


class Unreadable(Refusal):
    """Refuses a monster. `problems` holds each field that cannot be read, with the reason."""

    def __init__(self, problems: Sequence[tuple[str, str]]) -> None:
        super().__init__(problems)  # Pickle makes an exception again from these arguments.
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(problem for _, problem in self.problems)


def read_monster(fields: Fields, customs: Customs) -> Reading:
    return _Reader(fields, customs).read()


def counts_dice(known: dict[str, str]) -> bool:
    """Tell whether the fields give a number of hit dice, and not only a die such as `d8`."""
    return "hit dice" in known or not _ONE_DIE.fullmatch(known.get("hd", "d6"))


def descends(known: dict[str, str], ac: int, hd_counts: bool, *, in_file: bool = True) -> bool:
    """Guess from a monster's other fields whether its armor class descends."""
    if "level" in known and not {"hd", "hit dice", "thac0"} & known.keys():
        return False
    # No descending scale runs past 11, so a higher number ascends even beside a THAC0.
    beside = "thac0" in known or "aac" in known
    # Newer games, whose armor class ascends, give scores or the dice beside the hit points.
    is_old = in_file and not ({"hd", "str"} & known.keys() or "d" in known.get("hp", ""))
    return ac <= 11 if beside else ac <= 9 and hd_counts and (counts_dice(known) or is_old)


def _is_thac0(number: int, dice: HitDice) -> bool:
    """Tell whether a number without a sign fits the hit dice as a THAC0, and not as a bonus."""
    return abs(19 - number - dice.to_hit) <= 3 < abs(number - dice.to_hit)


def traits_of(weapon: Weapon, shown: Sequence[str] = ("reach", "damage", "size")) -> str:
    traits = ", ".join(compact(getattr(weapon, trait)) for trait in shown)
    return f"{weapon.name} is {'' if kind_of(weapon.name) else 'assumed to be '}{traits}"


class _Reader:
    def __init__(self, fields: Fields, customs: Customs) -> None:
        self.known = {
            field: plain_signs(text[:LONGEST_VALUE]) if field != "notes" else text
            for field, text in fields.known.items()
        }
        self.customs, self.given_attacks = customs, fields.attacks
        self.for_notes = [*filter(None, [fields.before]), *fields.rest]
        self.reading = Reading()
        self.options, self.said = self.reading.options, self.reading.notes
        self.doubts: list[str] = []
        self.dice: HitDice | None = None
        self.descended = False
        self.problems: list[tuple[str, str]] = []
        self._settle_meanings()
        known = self.known.keys()
        # `whole` is true for a whole stat line, and false for a few options given by name.
        self.whole = (customs.hd_counts and counts_dice(self.known)) or "level" in known
        has_attacks = bool({"thac0", "attacks"} & known) or {"hp", "damage"} <= known
        self.whole |= has_attacks and bool({"ac", "aac", "dac"} & known)

    def _settle_meanings(self) -> None:
        known = self.known
        if fold(known.get("routine", "")) == "none":
            del known["routine"]
            self.options["routine"] = ""
        if "routine" in known:
            known["attacks"] = known.pop("routine")
        if (attack := known.pop("attack", None)) is not None:
            counted = "thac0" in known and "attacks" not in known and attack.isdigit()
            number = re.fullmatch(r"[-+]? ?\d+(?:[.,]0+)?(?: to hit)?", attack) and not counted
            field = "to hit" if number or "attacks" in known else "attacks"
            known.setdefault(field, attack)
        if _SIGNED.fullmatch(known.get("attacks", "")):
            known.setdefault("to hit", known.pop("attacks"))
        if not known.keys() & {"attacks", "damage", "weapon"} and self.given_attacks is None:
            self._find_unlabelled_attacks()
        armor = known.get("armor", "")
        if not {"ac", "aac", "dac"} & known.keys() and (leading(armor) or numbers.worn(armor)):
            known["ac"] = known.pop("armor")

    def _find_unlabelled_attacks(self) -> None:
        """In `HD 1, bite (1d4)`, the attack has become the end of the field before it."""
        for field, text in self.known.items():
            found = _UNLABELLED.search(text) if field not in ("notes", "gear") else None
            if found and kind_of(found[1]):
                self.known[field], self.known["attacks"] = (
                    text[: found.start()],
                    text[found.start() + 2 :],
                )
                return

    def read(self) -> Reading:
        for field in BY_NAME:
            self._step(self._defenses if field in LISTS else self._by_name, field)
        self._step(self._experience, "xp")
        self._step(self._armor_class, "aac", "ac", "dac")
        self._step(self._hit_die, "hd")
        self._step(self._hit_dice, "hit dice", "hd", "level")
        self._step(self._hit_points, "hp")
        self._step(self._to_hit, "to hit", "thac0")
        self._step(self._saves, "save", "save as")
        self._step(self._morale, "morale")
        if self.given_attacks is not None:
            self.known["attacks"] = ""
        self._step(self._attacks, "damage", "attacks", "weapon")
        texts = [self.known[stat] for stat in STATS if stat in self.known]
        scores = numbers.are_scores(texts) if self.customs.scores is None else self.customs.scores
        for stat in STATS:
            self._step(self._score if scores else self._modifier, stat)
        if self.problems:
            raise Unreadable(self.problems)
        self._fill_in()
        self._notes()
        self.reading.doubts = list(dict.fromkeys(self.doubts))
        self.reading.notes = list(dict.fromkeys(self.doubts + self.said))
        return self.reading

    def _step(self, read: Callable[[str, str], None], *fields: str) -> None:
        """Call `read` on the first of these fields that is given, and record any refusal."""
        if field := next((field for field in fields if field in self.known), None):
            try:
                read(field, self.known[field])
            except Refusal as refusal:
                self.problems.append((field, str(refusal).splitlines()[0]))

    def _add_to_notes(self, label: str, text: str, rest: str | None = None) -> None:
        """Put a field in the sheet's notes, unless its unread part, `rest`, has no words."""
        if rest is None or re.search(r"[^\W_]", rest):
            self.for_notes.append(f"{label} {text}")

    def _note_the_rest(self, label: str, text: str, number: numbers.Number) -> None:
        if number.first_of_several:
            remarks = self.doubts if label == "AC" else self.said
            remarks.append(f"of {label} {text}, the first is taken")
        self._add_to_notes(label, text, number.rest)

    def _fill(self, option: str, value: int | str) -> bool:
        if option in self.options:
            return False
        self.options[option] = value
        self.reading.filled.add(option)
        return True

    def _by_name(self, field: str, text: str) -> None:
        kind = BY_NAME[field].kind
        value, *rest = [text] if kind.has_items else re.split(r"[,;|] ?(?!\d)", text, maxsplit=1)
        if not value and isinstance(kind, YesNo):
            value = "yes"
        try:
            self.options[field] = read_option(field, value.replace("armour", "armor"))
            self.for_notes += rest
        except Refusal:
            other_game = self.customs.in_file or (self.whole and field != "system")
            if field not in _SHARED_WORDS or not other_game:
                raise
            if self.customs.in_file:
                self.said.append(f"{field} has another meaning here, so it is a note")
            self._add_to_notes(field, text)

    def _defenses(self, field: str, text: str) -> None:
        entries, too_long = read_defenses(text)
        self.options[field] = read_option(field, entries)
        label = "Immune to" if field == "immune" else "Resists"
        self.for_notes[:0] = [f"{label} {part}" for part in too_long]

    def _experience(self, field: str, text: str) -> None:
        number = re.match(r"\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,7}(?!\d)", text)
        if number:
            self.options["xp"] = read_option("xp", min(int(number[0].replace(",", "")), MOST_XP))
        self._add_to_notes("XP", text, text[number.end() :] if number else text)

    def _armor_class(self, field: str, text: str) -> None:
        found = numbers.armor_class(text)
        ac = found.number.value
        self._note_the_rest("AC", text, found.number)
        descending = self.customs.descending
        if field != "ac" or found.settled:
            descending = field == "dac" and not found.settled
        elif descending is None:
            descending = descends(
                self.known, ac, self.customs.hd_counts, in_file=self.customs.in_file
            )
        elif not self.customs.told:
            descending = self._descends_in_file(ac, descending)
        self.options["ac"], self.descended = 19 - ac if descending else ac, descending
        if found.number.rest == text:
            self.said.append(f"AC “{text}” is taken as {ac}")
        elif descending and self.customs.descending is None:
            self.said.append(f"AC {ac} descending is {19 - ac}")
        elif not self.customs.in_file and self.whole:
            self.said.append(f"AC {ac}" if found.settled else f"AC {ac} ascending")

    def _descends_in_file(self, ac: int, descending: bool) -> bool:
        if descending and ac > 11:
            self.doubts.append(f"AC {ac} is too high to descend, so it ascends")
            return False
        if not descending and descends(self.known, ac, self.customs.hd_counts):
            own = "thac0" in self.known
            how = "descends, beside its THAC0" if own else "ascends, as most here do"
            self.doubts.append(f"AC {ac} {how}")
            return own
        return descending

    def _hit_die(self, field: str, text: str) -> None:
        lead = re.split("[,;]", text)[0]
        if _ONE_DIE.fullmatch(lead) or not self.customs.hd_counts:
            self.options["hd"] = read_option("hd", lead)
            self._add_to_notes("HD", text, text[len(lead) :])
            del self.known["hd"]

    def _hit_dice(self, field: str, text: str) -> None:
        if _ONE_DIE.fullmatch(text):
            self.options["hd"] = read_option("hd", text)
            return
        if fold(text) == "none" and not self.customs.in_file:
            self.options["hit_dice"] = ""
            return
        self.dice = dice = numbers.hit_dice(text)
        self.options["hit_dice"] = dice.dice and read_option("hit_dice", dice.dice)
        if listed_hp := re.search(r"(?i)hp:? ?(\d[\d, and]*)|\((\d[\d, and]*)hp", dice.rest):
            self.reading.each_hp = numbers.hit_point_list(listed_hp[1] or listed_hp[2])
        if dice.several:
            self.said.append(f"of HD {text}, the first is taken")
        unread = re.sub(r"(?i)\([^()]*(?:hp|hit points?)[^()]*\)|\([-+]\d+\)", "", dice.rest)
        self._add_to_notes("HD", text, text if dice.several else unread)
        if "level" in self.known and field != "level":
            self._add_to_notes("level", self.known["level"])

    def _hit_points(self, field: str, text: str) -> None:
        number = leading(text)
        if number is None and re.match(r"\d*d\d", text, re.I):
            rolled = numbers.hit_dice(text)
            self.dice = self.dice or rolled
            self.options |= {"hp": rolled.hp, "hit_dice": rolled.dice}
            self.said.append(f"hp {rolled.dice} is {rolled.hp} on average")
            return
        if number is None or not 0 < number.value <= (LARGEST if self.customs.in_file else 9999):
            raise unreadable(text, "hit points", "a whole number, such as 9")
        self.options["hp"] = number.value
        self.reading.each_hp = numbers.hit_point_list(text)
        if self.reading.each_hp and not self.customs.in_file:
            self._add_to_notes("hp", text, re.sub(r"[\d,]|\band\b", "", text))
        elif rolled_by := re.fullmatch(r" ?\((\d+d\d+(?: ?[-+] ?\d+)?)\)", number.rest):
            self.dice = self.dice or numbers.hit_dice(rolled_by[1])
            self.options.setdefault("hit_dice", self.dice.dice)
        else:
            self._note_the_rest("hp", text, number)

    def _to_hit(self, field: str, text: str) -> None:
        number = leading(text)
        if self.dice and re.match(r"(?i)(?:by|as|per)(?: hd\b| hit dice|$)", text):
            return
        if number is None or abs(number.value) > 80:
            raise unreadable(text, *(("THAC0", "16") if field == "thac0" else ("to hit", "+3")))
        bonus = re.match(r" ?[\[(] ?([-+]\d\d?|0) ?[\])]", number.rest)
        if field == "thac0" and bonus:
            self.options["attack"], number.rest = int(bonus[1]), number.rest[bonus.end() :]
        elif field == "thac0" and text[0] != "+":
            self.options["attack"] = 19 - number.value
            self._say_unless_file(f"THAC0 {number.value} is {19 - number.value:+} to hit")
        elif text[0].isdigit() and self.dice and _is_thac0(number.value, self.dice):
            self.options["attack"] = 19 - number.value
            self.said.append(f"to hit {number.value} is read as THAC0, so {19 - number.value:+}")
        else:
            self.options["attack"] = number.value
        self._note_the_rest("THAC0" if field == "thac0" else "to hit", text, number)

    def _say_unless_file(self, remark: str) -> None:
        """Add a remark, except in a file, where it would be repeated for every row."""
        if not self.customs.in_file:
            self.said.append(remark)

    def _saves(self, field: str, text: str) -> None:
        five = numbers.saves(text, level=field == "save as")
        if five is None:
            if not self.whole:
                raise unreadable(text, "save", "14, F2 or D12 W13 P14 B15 S16")
            self.said.append(f"save “{text[:40]}” is not read")
            self._add_to_notes("save", text)
            return
        if len(set(five)) == 1:
            self.options["save"] = five[0]
        else:
            for save, number in zip(SAVES, five, strict=True):
                self.options.setdefault(save, number)
        if not text[0].isdigit() and len(re.findall(r"\d+", text)) < 5:
            self._say_unless_file(f"save {text} is {'/'.join(map(str, five))}")
        if re.search(r"[a-z]{3}.*[a-z]{4}.*[a-z]{4}|[-+]\d|, [a-z]{3}", text):
            self._add_to_notes("save", text)

    def _morale(self, field: str, text: str) -> None:
        number = leading(text)
        if number and 2 <= number.value <= 12 and not self.customs.other_morale:
            self.options["morale"] = number.value
            self._note_the_rest("morale", text, number)
        elif fold(text) in ("none", "n/a", "-", ""):
            self.options["morale"] = 0
        else:
            self.said.append(f"morale {text[:40]} is not on the scale of 2 to 12, so it is a note")
            self._add_to_notes("morale", text)

    def _score(self, stat: str, text: str) -> None:
        number = leading(text)
        if number is None or number.rest:
            self._add_to_notes(stat.upper(), text)
            return
        self.options[stat] = numbers.modifier_of(number.value)
        self._say_unless_file(f"{stat.upper()} {text} is a score: {self.options[stat]:+}")

    def _modifier(self, stat: str, text: str) -> None:
        beside_score = re.fullmatch(r"\d+ ?\(([-+]?\d+)\)", text)
        number = leading(beside_score[1] if beside_score else text)
        if number and not number.first_of_several and abs(number.value) < 100:
            self.options[stat] = read_option(stat, number.value)
            self._add_to_notes(stat.upper(), text, number.rest)
        elif self.whole or self.customs.in_file:
            self._add_to_notes(stat.upper(), text)
        else:
            read_option(stat, text)

    def _attacks(self, field: str, text: str) -> None:
        attacks, damage = self.known.get("attacks", ""), self.known.get("damage", "")
        weapon = self.known.get("weapon", "")
        if "damage" in self.known and not damage:
            raise unreadable("", "damage", "1d6")
        if not attacks and not damage and re.search(r"\(.*d\d", weapon):
            attacks, weapon = weapon, ""
        weapon = weapon and str(read_option("weapon", weapon))
        if self.given_attacks:
            read = arrange(self.given_attacks)
            self.doubts += read.said
            self._set_weapons(read.routine, read.others[: MOST_WEAPONS - len(read.routine)])
            return
        if self.given_attacks is not None:
            attacks = "none"
            self.doubts.append("no attack is given, so it has none")
        if NOTHING.match(attacks) and (not damage or NOTHING.match(damage)):
            self.options |= {"arsenal": "replaced", "weapon": "no attack", "damage": NO_DAMAGE}
            self.options |= {"reach": "unarmed", "size": "raw"}
            self._add_to_notes("attacks", attacks, NOTHING.sub("", attacks, 1))
            self._say_unless_file("it has no attack")
            return
        if not attacks and not damage:
            self.options |= {"weapon": weapon} if weapon else {}
            return
        read = read_attacks(attacks, damage, weapon or (UNNAMED if self.whole else ""))
        if not read.routine:
            raise unreadable(attacks, "attacks", "2 x claw (1d3), 1 x bite (1d6)")
        for note in read.said:
            (self._say_unless_file if _RANGE.match(note) else self.doubts.append)(note)
        if read.keep:
            written = ": ".join(filter(None, [attacks, damage]))
            self._add_to_notes("attacks" if attacks else "damage", written)
        self._set_weapons(read.routine, read.others)

    def _set_weapons(self, routine: list[Attack], others: list[Attack]) -> None:
        """Make a weapon of each kind of attack. The routine's strongest is the one in hand."""

        def damage_of(attack: Attack) -> str:
            return attack.damage or weapon_called(attack.name).damage

        def strength(attack: Attack) -> float:
            return average(damage_of(attack))

        best = max(routine, key=strength)
        weapons = {fold(best.name): best}
        for attack in routine:
            key = fold(attack.name)
            weapons[key] = max(weapons.get(key, attack), attack, key=strength)
        for attack in others:
            weapons.setdefault(fold(attack.name), attack)
        if len(weapons) > MOST_WEAPONS:
            raise Refusal(f"Nobody has more than {MOST_WEAPONS} kinds of attack. Give fewer.")
        options = self.options
        enchanted = self._is_enchanted(best)
        if best.bonus is not None and "attack" not in options and not enchanted:
            options["attack"] = best.bonus
            if "level" not in self.known and not self.given_attacks:
                self.said.append(f"the {best.bonus:+} of {best.name or 'its attack'} is its to-hit")
        if best.name and (self.whole or "attacks" in self.known):
            options["arsenal"] = "replaced"
        sized = self.whole or len(routine) > 1 or "attacks" in self.known
        by_reach: dict[str, list[str]] = {}
        for suffix, attack in zip(SUFFIXES, weapons.values(), strict=False):
            usual = weapon_called(attack.name)
            options |= {f"weapon{suffix}": usual.name} if attack.name else {}
            if attack.damage:
                options[f"damage{suffix}"] = attack.damage
                if sized:
                    self._fill(f"size{suffix}", size_by(attack.damage))
            elif attack.name:
                self.doubts.append(
                    f"{attack.name} has no damage given, so {usual.damage} is assumed"
                )
            if attack.rider:
                options[f"rider{suffix}"] = attack.rider
            if attack.damage == NO_DAMAGE:
                self._say_unless_file(f"{attack.name or 'it'} deals no damage")
            if attack.ranged:
                options.setdefault(f"reach{suffix}", "ranged")
            elif attack.damage == NO_DAMAGE and not kind_of(attack.name):
                options.setdefault(f"reach{suffix}", "unarmed")
            elif attack.name and f"reach{suffix}" not in options:
                assumed = "" if kind_of(attack.name) else "assumed to be "
                size = options.get(f"size{suffix}", usual.size)
                traits = usual.reach if size == "serious" else f"{usual.reach}, {size}"
                by_reach.setdefault(assumed + traits, []).append(usual.name)
            if attack.bonus is not None and (more := attack.bonus - int(options.get("attack", 0))):
                if enchanted or (
                    {"thac0", "to hit"} & self.known.keys() and not self.given_attacks
                ):
                    self.said.append(f"the {attack.bonus:+} of {attack.name} is left out")
                else:
                    options[f"bonus{suffix}"] = read_option("bonus", more)
        for reach, names in by_reach.items():
            self._say_unless_file(f"{listed(names)} {'is' if len(names) == 1 else 'are'} {reach}")
        if len(routine) > 1:
            swings = [
                Weapon(attack.name and weapon_called(attack.name).name, damage=damage_of(attack))
                for attack in routine
            ]
            options["routine"] = spelled = spell_routine(swings)
            self._say_unless_file(f"attacks {spelled}")
        elif "attacks" in self.known and "arsenal" not in options:
            options["routine"] = ""

    def _is_enchanted(self, attack: Attack) -> bool:
        """Tell whether the plus in `sword +2` is a magic bonus, and not the monster's to-hit."""
        if self.given_attacks:
            return False
        if not self.dice or not counts_dice(self.known) or not 0 < (attack.bonus or 0) <= 5:
            return False
        same_plus = compact(attack.damage or "").endswith(f"+{attack.bonus}")
        weaker = (attack.bonus or 0) < self.dice.to_hit
        made = weapon_called(attack.name).reach != "unarmed"
        return made and (self.descended or (same_plus and weaker))

    def _fill_in(self) -> None:
        options, dice, filled = self.options, self.dice, []
        if dice:
            follows = []
            if "max" not in options and self._fill("hp", dice.stated_hp or dice.hp):
                follows.append(f"{options['hp']} hp")
            bonus = dice.to_hit if dice.stated_bonus is None else dice.stated_bonus
            if self._fill("attack", bonus):
                follows.append(f"{bonus:+} to hit")
            if "save" not in options and "class" not in options:
                five = zip(SAVES, numbers.saves_by_level(dice.count), strict=True)
                if [save for save, number in five if self._fill(save, number)]:
                    follows.append(f"saves {'/'.join(str(options[save]) for save in SAVES)}")
            if follows:
                count = f"{dice.count or 'under 1'}{'+' if dice.plus else ''}"
                self._say_unless_file(f"{count} HD: {', '.join(follows)}")
            if "class" not in options and self._fill("hd", dice.hit_die):
                filled.append(f"Hit Die d{dice.hit_die}")
            if self._fill("wounds", dice.wounds):
                filled.append(f"{dice.wounds} wound{'s' if dice.wounds > 1 else ''}")
        if self.whole and "ac" in options:
            armor = numbers.armor_by(int(options["ac"]))
            if self._fill("armor", armor):
                filled.append(f"{armor.replace('none', 'no')} armor")
        if dice and "ac" in options and not {"weapon", "damage"} & options.keys():
            self.doubts.append(NO_ATTACK)
        if filled:
            self._say_unless_file(f"for the other systems: {', '.join(filled)}")

    def _notes(self) -> None:
        kept = "; ".join(self.for_notes)
        if kept:
            shown = kept if len(kept) <= 120 else f"{kept[:119]}…"
            self._say_unless_file(f"kept as notes: {shown}")
        notes = one_line("; ".join(filter(None, [self.known.get("notes"), kept])))
        if len(notes) > LONGEST_NOTES:
            notes = f"{notes[: LONGEST_NOTES - 1]}…"
            self.said.append(f"notes are cut at {LONGEST_NOTES:,} characters")
        if fold(notes):
            self.options["notes"] = "" if notes == "none" else notes
            if not (self.whole or self.customs.in_file or "notes" in self.known):
                self.options["earlier notes"] = "kept"

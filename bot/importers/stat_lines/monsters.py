"""Turns a monster's fields into sheet options, with notes on how they were read."""

import re
from collections.abc import Sequence

from bot.dice import STATS
from bot.importers.files.text import one_line
from bot.importers.stat_lines import numbers
from bot.importers.stat_lines.arming import AttackReader
from bot.importers.stat_lines.defenses import read_defenses
from bot.importers.stat_lines.fields import Fields
from bot.importers.stat_lines.labels import LISTS
from bot.importers.stat_lines.numbers import LARGEST, HitDice, leading, unreadable
from bot.importers.stat_lines.reading import ONE_DIE, Customs, Reading, Unreadable, counts_dice
from bot.refusal import Refusal
from bot.rules.sheets.ability import SAVES
from bot.rules.sheets.fields import YesNo
from bot.rules.sheets.names import fold
from bot.rules.sheets.options import BY_NAME, read_option
from bot.rules.sheets.routines import compact
from bot.rules.sheets.sheet import LONGEST_NOTES, MOST_XP
from bot.rules.sheets.weapons import Weapon, kind_of

__all__ = ["Customs", "Reading", "Unreadable", "counts_dice"]

NO_ATTACK = "no attack is given, so a new sheet gets a sword"

# Other games use these words for other things.
_SHARED_WORDS = ("class", "size", "armor", "reach", "bonus", "system", *SAVES)
_SHARED_WORDS += ("gp", "sp", "cp", "gear", "dead")
_UNLABELLED = re.compile(r"[,;:] (?:\d\d? ?x? )?([a-z -]+) (?:[-+]\d+ )?\(?\d*d\d", re.I)
_SIGNED = re.compile(r"[-+] ?\d+(?: to hit)?", re.I)


def read_monster(fields: Fields, customs: Customs) -> Reading:
    return _Reader(fields, customs).read()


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


class _Reader(AttackReader):
    def __init__(self, fields: Fields, customs: Customs) -> None:
        super().__init__(fields, customs)
        self._settle_meanings()
        known = self.known.keys()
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

    def _note_the_rest(self, label: str, text: str, number: numbers.Number) -> None:
        if number.first_of_several:
            remarks = self.doubts if label == "AC" else self.said
            remarks.append(f"of {label} {text}, the first is taken")
        self._add_to_notes(label, text, number.rest)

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
        if ONE_DIE.fullmatch(lead) or not self.customs.hd_counts:
            self.options["hd"] = read_option("hd", lead)
            self._add_to_notes("HD", text, text[len(lead) :])
            del self.known["hd"]

    def _hit_dice(self, field: str, text: str) -> None:
        if ONE_DIE.fullmatch(text):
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

"""Turns a monster's attacks into the options for its weapons and its routine."""

import re

from bot.importers.stat_lines.attacks import NOTHING, Attack, arrange, read_attacks
from bot.importers.stat_lines.numbers import unreadable
from bot.importers.stat_lines.reading import FieldReader, counts_dice
from bot.refusal import Refusal
from bot.rules.sheets.amounts import average, size_by
from bot.rules.sheets.names import fold, listed
from bot.rules.sheets.options import MOST_WEAPONS, SUFFIXES, read_option
from bot.rules.sheets.routines import compact, spell_routine
from bot.rules.sheets.weapons import (
    NO_DAMAGE,
    UNABLE_TO_ATTACK,
    Weapon,
    is_plural,
    kind_of,
    weapon_called,
)

UNNAMED = "attack"
_RANGE = re.compile(r"\d+\D{1,4}\d+ is ")


class AttackReader(FieldReader):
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
            self.options |= {"arsenal": "replaced", "weapon": UNABLE_TO_ATTACK, "damage": NO_DAMAGE}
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
            options["attack"] = read_option("attack", best.bonus)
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
            several = len(names) > 1 or is_plural(names[0])
            self._say_unless_file(f"{listed(names)} {'are' if several else 'is'} {reach}")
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

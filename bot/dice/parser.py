"""Parse text into a tree. Anything that is not understood is refused, and never skipped."""

import re
from functools import lru_cache

from bot.dice import tree, words
from bot.dice.errors import DiceError
from bot.dice.modifiers import read_modifiers, read_selections
from bot.dice.scanner import Scanner, fold
from bot.dice.tree import Chain, Command, Dice, Label, Node, Roll, Selection, Set, Stat

_REPEAT = re.compile(r" ?([0-9]+) ?(?:x(?= ?[-0-9(d])|#(?= ?(?:[-0-9(]|d[0-9%f])))")
_DICE = re.compile(r" ?([0-9]*)d([0-9]+|%|f)")
_NO_SIDES = re.compile(r" ?[0-9]*d(?![a-z])")
_NUMBER = re.compile(r" ?([0-9]+)")
_STAT = re.compile(rf" ?({'|'.join(tree.STATS)})\b")
_SIGN = re.compile(r" ?([-+])")
_TIMES = re.compile(r" ?(//|[*/%])")
_TIMES_X = re.compile(r" ?(x)(?= ?[0-9]+(?![0-9]|d[0-9%f]))")
_THOUSANDS = re.compile(r" ?([0-9]{1,3}(?:,[0-9]{3})+)(?![0-9d])")
_AFTER_CHANCE = re.compile(r" ?(?:[-+*/x] ?[0-9]|vs\b)")
_COMMA, _DECIMAL_COMMA = re.compile(r" ?,"), re.compile(r"(?<=[0-9]),[0-9]+(?![0-9d])")
_OPEN, _CLOSE = re.compile(r" ?\("), re.compile(r" ?\)")
_LABEL = re.compile(r" ?\[([^][]*)\]")
_MARK = re.compile(r" ?#| !(?!=)")
_NEXT = re.compile(r" ?; ?")
_END = re.compile(r" ?(?:;|$)")
_NEXT_ROLL = re.compile(r"; ?[-(]*(?:[0-9]*d(?:[0-9%]|f\b)|[0-9]+ ?[-+*/x#])|; ?$")
_NOT_A_COMMENT = re.compile(
    r" (?:vs\.? ?)?\(? ?(?:\.?[0-9]|[-+*/<>=^%)[\]]|!=|[a-z]{1,3}[<>=]*[0-9]|d%|df\b"
    r"|(?:min|max|mi|ma|rr|ro|r|x|d) [0-9]|[ek]\b(?!['’-]))"
)
_HINTS = [
    (re.compile(pattern), hint)
    for pattern, hint in [
        (r" ?!=", "There is no “not equal”. Compare the total with vs or under."),
        (r" ?<", "To compare the total, write under, as in 2d6+1 under 8."),
        (r" ?[>=]", "To compare the total, write vs, as in d20+5 vs 15."),
        (r" ?vs", "vs takes a plain number, as in d20+5 vs 15."),
        (r" ?\)", "This bracket was never opened."),
        (r" ?\[", "A label needs its closing bracket, as in 1d8[fire]."),
        (r" ?[.,][0-9]", "Use whole numbers; to halve a roll, write /2."),
        (r" ?,", "Put ; between rolls, or brackets round a set, as in (1d6,1d8)kh1."),
        (r" ?x", "Write * to multiply, ! to explode, or 3x in front to repeat."),
        (r" ?(?:t|cs)[<>=]*[0-9]", "To count dice, write the comparison, as in 6d10>=7."),
        (r" ?dc ?[0-9]", "To set a target, write vs, as in d20+5 vs 15."),
        (r" ?r[ro]?(?![a-z])", "Say which faces to reroll, as in 2d6r1."),
        (r" ?\(? ?(?:[0-9]|d[0-9%f])", "Put + between terms, or # before a comment."),
    ]
]


@lru_cache(maxsize=512)
def parse(text: str) -> Command:
    """Parse one or more rolls. The result is cached and shared, so nobody may change it."""
    if len(text) > tree.MOST_CHARACTERS:
        raise DiceError(f"A roll has at most {tree.MOST_CHARACTERS} characters. Shorten it.")
    scanner = Scanner(text)
    if not scanner.text:
        raise DiceError("There is nothing to roll. Try d20 or 2d6+1.")
    rolls: list[Roll] = []
    repeats = dice = 0
    while scanner.at < len(scanner.text):
        start = scanner.at
        roll = _RollReader(scanner).read()
        rolls.append(roll)
        repeats += roll.repeats
        dice += roll.repeats * sum(pool.count for pool in roll.dice)
        if repeats > tree.MOST_REPEATS:
            raise scanner.error(f"One command rolls at most {tree.MOST_REPEATS} times.", start)
        if dice > tree.MOST_DICE:
            raise scanner.error(f"One command rolls at most {tree.MOST_DICE:,} dice.", start)
        scanner.take(_NEXT)
    return Command(scanner.text, rolls)


class _RollReader:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.roll = Roll(0, [])
        self.depth = 0
        self.labelled = False
        """This becomes true once words without square brackets have been read as a label."""
        self.advantage_die: Dice | None = None

    def read(self) -> Roll:
        scanner, roll = self.scanner, self.roll
        if found := scanner.take(_REPEAT):
            roll.repeats = int(found[1])
            if not roll.repeats:
                raise scanner.error("Repeat a roll at least once.", found.start(1))
        chance = scanner.take(words.CHANCE)
        roll.root = self.chance(chance) if chance else self.sum()
        if not scanner.done:
            self.ending()
        return roll

    def chance(self, found: re.Match[str]) -> Dice:
        """Read `2-in-6` as `d6 under 2`, and `35%` as `d100 under 35`."""
        dice = Dice(1, self.checked_sides(int(found[2] or 100), found.start(2)))
        dice.spell()
        self.roll.pieces.append(dice)
        self.roll.target, self.roll.under = int(found[1]), True
        if self.scanner.peek(_AFTER_CHANCE):
            raise self.scanner.error("A chance is a whole roll. Change its number, as in 3-in-6.")
        return dice

    def sum(self) -> Node:
        first, rest = self.product(), []
        while found := self.operator(_SIGN):
            self.roll.pieces.append(f" {found[1]} ")
            rest.append((found[1], self.product()))
        return Chain(first, rest) if rest else first

    def product(self) -> Node:
        first, rest = self.signed(), []
        while found := self.operator(_TIMES) or self.times_x(first):
            sign = found[1][0].replace("x", "*")
            self.roll.pieces.append(" × " if sign == "*" else f" {sign} ")
            factor = self.signed()
            if found[1] == "x" and isinstance(factor, int) and factor < 10:
                self.roll.small_x = factor
            if sign != "*" and factor == 0:
                raise self.scanner.error("Nothing can be divided by 0.", found.end())
            rest.append((sign, factor))
        return Chain(first, rest) if rest else first

    def times_x(self, left: Node) -> re.Match[str] | None:
        """Take the x of `1d6x10` or `(1d4+1)x10`. In `d20+5 x2` it may mean a repeat instead."""
        after_dice = isinstance(left, Dice) and left.plain and self.roll.pieces[-1] is left
        return self.scanner.take(_TIMES_X) if after_dice or self.roll.pieces[-1] == ")" else None

    def operator(self, signs: re.Pattern[str]) -> re.Match[str] | None:
        scanner = self.scanner
        found = scanner.peek(signs)
        if not found or scanner.peek(words.PAUSE) or scanner.peek(words.EMPHASIS):
            return None
        scanner.at = found.end()
        return found

    def signed(self) -> Node:
        negative = False
        while found := self.scanner.take(_SIGN):
            negative ^= found[1] == "-"
        if negative:
            self.roll.pieces.append("-")
        term = self.term()
        if not self.scanner.done:
            self.label()
            if found := self.scanner.take(words.ADVANTAGE):
                self.advantage(found)
        return Chain(0, [("-", term)]) if negative else term

    def term(self) -> Node:
        scanner, pieces = self.scanner, self.roll.pieces
        if found := scanner.take(_DICE):
            return self.dice(found)
        if found := scanner.peek(_NO_SIDES):
            raise scanner.error("Say how many sides the die has, as in 2d6.", found.end())
        # Inside brackets a comma separates the members of a set, so it cannot mark thousands.
        multiplies = not self.depth and pieces[-1:] == [" × "]
        if found := (multiplies and scanner.take(_THOUSANDS)) or scanner.take(_NUMBER):
            number = int(found[1].replace(",", ""))
            pieces.append(str(number))
            return number
        if found := scanner.take(_STAT):
            pieces.append(stat := Stat(found[1]))
            return stat
        if found := scanner.take(_OPEN):
            return self.brackets(found.start())
        raise scanner.error(
            "Dice, a number or a stat should come here, as in 2d6+1 or 2d6+str. "
            "Put # before a comment."
        )

    def brackets(self, start: int) -> Node:
        scanner, pieces = self.scanner, self.roll.pieces
        self.depth += 1
        if self.depth > tree.MOST_NESTING:
            raise scanner.error(f"Brackets nest at most {tree.MOST_NESTING} deep.", start)
        members: list[Node] = []
        spans, decimal, comma = [], None, None
        while not members or (comma and not scanner.peek(_CLOSE)):
            pieces.append(", " if members else "(")
            first = len(pieces)
            members.append(self.sum())
            spans.append(range(first, len(pieces)))
            decimal = decimal or scanner.peek(_DECIMAL_COMMA)
            comma = scanner.take(_COMMA)
        if not scanner.take(_CLOSE):
            raise scanner.error("A closing bracket should come here.")
        self.depth -= 1
        closed, selections = scanner.at, read_selections(scanner)
        if len(members) == 1 and not comma:
            pieces.append(")")
            return self.selected(members[0], selections, closed)
        if decimal and not selections:
            raise scanner.error(
                "Use whole numbers, or put a space after the comma for a set.", decimal.start()
            )
        pieces.append((",)" if len(members) == 1 else ")") + "".join(map(str, selections)))
        self.roll.has_sets = True
        return Set(members, spans, selections)

    def selected(self, inside: Node, selections: tuple[Selection, ...], at: int) -> Node:
        """Apply a keep or drop to the dice inside brackets, so that `(4d6)kh3` means `4d6kh3`."""
        if selections:
            if not isinstance(inside, Dice) or inside.counted is not None:
                raise self.scanner.error(
                    "Keep or drop among dice, as in 4d6kh3, or in a set, as in (1d6,1d8)kh1.", at
                )
            inside.selections += selections
            inside.spell()
        return inside

    def dice(self, found: re.Match[str]) -> Dice:
        sides = {"%": 100, "00": 100, "f": 3}.get(found[2]) or int(found[2])
        dice = Dice(int(found[1] or 1), self.checked_sides(sides, found.start(2)), found[2] == "f")
        read_modifiers(self.scanner, dice)
        self.roll.pieces.append(dice)
        return dice

    def checked_sides(self, sides: int, at: int) -> int:
        if not 1 <= sides <= tree.MOST_SIDES:
            raise self.scanner.error(f"A die has from 1 to {tree.MOST_SIDES:,} sides.", at)
        return sides

    def label(self) -> None:
        scanner = self.scanner
        found = scanner.take(_LABEL)
        if not found and not scanner.peek(_NOT_A_COMMENT):
            outside = words.LATER_LABEL if self.labelled else words.FIRST_LABEL
            found = scanner.take(words.LABEL_IN_BRACKETS if self.depth else outside)
            self.labelled |= found is not None
        if found:
            self.roll.pieces.append(Label(scanner.text[found.start(1) : found.end(1)]))

    def target(self) -> bool:
        """Read a target if one comes next, and return whether there was one."""
        roll = self.roll
        if found := self.scanner.take(words.TARGET):
            comparison = found[1] or found[2] or ">="
            roll.target = int(found[3]) + {"<": -1, ">": 1}.get(comparison, 0)
            roll.under = not comparison.startswith(">")
        elif found := self.scanner.take(words.SCORE_TARGET):
            roll.score, roll.under = found[1][:3], True
            roll.target = int(found[2] + found[3]) if found[2] else 0
        return found is not None

    def advantage(self, found: re.Match[str] | None) -> None:
        """Give the first d20 advantage or disadvantage, if `found` matched such a word."""
        if not found:
            return
        better = (found[1] or found[2]).startswith("adv")
        d20 = self.first_d20
        if d20 and d20.count == 2 and d20.selections == (Selection(True, better, 1),):
            return
        if d20 is None or d20.count != 1 or d20.selections:
            raise self.scanner.error(
                "adv and dis need one plain d20 before them. For other dice write 2d6kh1 or "
                "2d6kl1; for a comment, put # first.",
                found.start(),
            )
        d20.count, d20.selections = 2, (Selection(True, better, 1),)
        d20.spell()
        self.advantage_die = d20

    @property
    def first_d20(self) -> Dice | None:
        return next((dice for dice in self.roll.dice if dice.sides == 20), None)

    def ending(self) -> None:
        scanner, roll = self.scanner, self.roll
        if roll.target is None and self.target():
            self.advantage(scanner.take(words.ADVANTAGE))
        if not scanner.peek(_END):
            marked = scanner.take(_MARK)
            if not marked:
                self.require_words()
            roll.comment = self.comment()
            d20 = self.first_d20
            if not marked and d20 and d20.count == 1 and not d20.selections:
                self.advantage(words.CLOSING_ADVANTAGE.search(fold(roll.comment)))
        if roll.under and self.advantage_die:
            # When the roll must be under a target, the lower die is the better one.
            self.advantage_die.selections = (
                Selection(True, not self.advantage_die.selections[0].highest, 1),
            )
            self.advantage_die.spell()

    def require_words(self) -> None:
        scanner = self.scanner
        scanner.take(words.STOP)
        if scanner.done or scanner.take(words.PAUSE) or scanner.peek(words.EMPHASIS):
            return
        if scanner.peek(_NOT_A_COMMENT) or scanner.text[scanner.at] != " ":
            general = "That is not part of a roll that I know. If it is a comment, put # before it."
            raise scanner.error(next((hint for at, hint in _HINTS if scanner.peek(at)), general))

    def comment(self) -> str:
        scanner = self.scanner
        start = scanner.at
        following = _NEXT_ROLL.search(scanner.folded, start)
        scanner.at = following.start() if following else len(scanner.text)
        comment = scanner.text[start : scanner.at].strip()
        if len(comment) > tree.MOST_COMMENT:
            raise scanner.error(f"A comment has at most {tree.MOST_COMMENT} characters.", start)
        return comment

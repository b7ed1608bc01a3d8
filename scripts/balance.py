"""Remake the charts and tables of docs/balance.md: all of them, or the studies that are named."""

import re
import sys
from pathlib import Path

from bot.dice import SeededDice
from bot.importers import read_sheet
from bot.importers.starter_abilities import starter_abilities
from bot.odds.bout import Bouts
from bot.odds.simulation import simulate
from bot.rules import engine
from bot.rules.actions import Action, Enlist, Give, Hit, SetPolicy
from bot.rules.fight import Fight
from bot.rules.house_rules import HouseRules
from bot.rules.sheets.options import new_character
from bot.rules.sheets.sheet import Options
from bot.rules.tactics.plans import Plan, Tactics
from bot.ui.advice import charts

DOCS = Path(__file__).parents[1] / "docs"
FIGHTS = 10_000
SMART_FIGHTS = 2_000

Table = list[list[str]]


def pc(name: str = "Hero", **options: int | str) -> Enlist:
    return Enlist(new_character(name, options, pc=True), owner=1)


def npc(
    name: str = "Foe", count: int = 1, master: str | None = None, **options: int | str
) -> Enlist:
    return Enlist(new_character(name, options, pc=False), count, master=master)


def fight(system: str, *actions: Action, **rules: str) -> Fight:
    state = Fight(system, rules=HouseRules(**rules))
    for action in actions:
        state, _ = engine.act(state, action, SeededDice(0))
    return state


def outcome(state: Fight, plan: Plan = "attack", fights: int = FIGHTS) -> tuple[float, float]:
    """How often the party wins, and in how many rounds a fight ends."""
    forecast = simulate(state, plan, fights=fights, seed=1)
    return forecast.wins["party"] / fights, forecast.length or 0


def chart(
    name: str, panels: dict[str, dict[str, float]], form: str = ".0%", most: float = 1
) -> None:
    drawn = [
        (title, [(label, value, f"{value:{form}}", colour) for label, value in bars.items()])
        for (title, bars), colour in zip(panels.items(), (charts.GOLD, charts.BLUE), strict=False)
    ]
    (DOCS / f"images/{name}.png").write_bytes(charts.bar_chart(drawn, most))


def hit_dice() -> Table:
    rows = {f"d{hd}": outcome(fight("stagger", pc(hd=hd), npc())) for hd in (4, 6, 8, 10, 12)}
    chart("hit-dice", {"Duels won against a d6": {hd: wins for hd, (wins, _) in rows.items()}})
    return [
        ["Hit Die", "wins", "rounds"],
        *([hd, f"{w:.1%}", f"{r:.1f}"] for hd, (w, r) in rows.items()),
    ]


def arts() -> Table:
    names = ["none", "1 Shield Arm", "2 Step", "3 Grip", "4 Gore", "5 Iron Rain"]
    columns = {
        (system, foes): [outcome(fight(system, pc(arts=n), npc(count=foes)))[0] for n in range(6)]
        for system in ("stagger", "hp")
        for foes in (1, 3)
    }
    panels = {
        f"{s}: wins, one against three": dict(zip(names, columns[s, 3], strict=True))
        for s in ("stagger", "hp")
    }
    chart("arts", panels)
    rows = [
        [name, *(f"{wins[n]:.1%}" for wins in columns.values())] for n, name in enumerate(names)
    ]
    return [["techniques up to", *(f"`{system}`, 1 v {foes}" for system, foes in columns)], *rows]


def techniques() -> Table:
    rows = [["one against three", "`stagger`: never", "always", "`hp`: never", "always"]]
    cases: list[tuple[str, Options, Options, str]] = [
        ("Grip, `arts:3`, against swords", {"arts": 3}, {}, "disarm"),
        ("Grip, `arts:3`, against greatswords", {"arts": 3}, {"weapon": "greatsword"}, "disarm"),
        ("Gore, `arts:4`, AC 12 like theirs", {"arts": 4}, {}, "gore"),
        ("Gore, `arts:4`, AC 16", {"arts": 4, "ac": 16}, {}, "gore"),
        ("Iron Rain, `arts:5`, against swords", {"arts": 5}, {}, "sunder"),
    ]
    for name, hero, foes, kind in cases:
        wins = [
            outcome(
                fight(system, pc(**hero), npc(count=3, **foes), SetPolicy(["Hero"], {kind: it}))
            )
            for system in ("stagger", "hp")
            for it in (("damage", "weapon") if kind == "sunder" else ("no", "yes"))
        ]
        rows.append([name, *(f"{it:.1%}" for it, _ in wins)])
    return rows


def breath() -> Table:
    parties = {"1 v 1": (1, 1), "1 v 2": (1, 2), "3 v 3": (3, 3)}
    rows = [["fight", "always attacks", "catches breath", "catches breath, `recovery:roll`"]]
    for name, (heroes, foes) in parties.items():
        sides = [*(pc(f"Hero {n}") for n in range(heroes)), npc(count=foes)]
        plain, rolled = fight("stagger", *sides), fight("stagger", *sides, recovery="roll")
        careful: Plan = {"party": "careful"}
        wins = outcome(plain)[0], outcome(plain, careful)[0], outcome(rolled, careful)[0]
        rows.append([name, *(f"{it:.1%}" for it in wins)])
    return rows


def variants() -> Table:
    sides = [*(pc(f"Hero {n}") for n in range(3)), npc(count=3)]
    cases: dict[str, Options] = {
        "as in the post": {},
        "`rally:off`": {"rally": "off"},
        "`helpless:on`": {"helpless": "on"},
        "`recovery:roll`": {"recovery": "roll"},
    }
    rows = [["rules", "all attack: wins", "rounds", "all careful: wins", "rounds"]]
    rows[0] += ["all smart: wins", "rounds"]
    for name, rules in cases.items():
        state = fight("stagger", *sides, **rules)
        results = outcome(state), outcome(state, "careful"), outcome(state, "smart", SMART_FIGHTS)
        rows.append([name, *(text for w, r in results for text in (f"{w:.1%}", f"{r:.1f}"))])
    return rows


def mirror(
    system: str, size: int, stats: str = "", *abilities: str, sides: tuple[str, str], **rules: str
) -> Fight:
    """Alike PCs on both sides, since in `armor` only PCs roll. The first of each has abilities."""
    known = {it.name: it for kind in starter_abilities().values() for it in kind}
    options, actions = read_sheet({"stats": stats or None}).options, list[Action]()
    for side in sides:
        for number in range(size):
            actions.append(
                Enlist(new_character(f"{side} {number}", options, pc=True), 1, side, owner=1)
            )
        actions += [Give([f"{side} 0"], known[name]) for name in abilities]
    return fight(system, *actions, **rules)


def tactics() -> Table:
    two_weapons = "Att 1 x dagger (1d4) or 1 x greatsword (1d10)"
    cases: list[tuple[str, int, str, tuple[str, ...], dict[str, str]]] = [
        ("stagger", 1, "", (), {}),
        ("stagger", 3, "", (), {}),
        ("stagger", 3, "", (), {"helpless": "on"}),
        ("stagger", 3, "", (), {"recovery": "roll"}),
        ("stagger", 2, "", ("Magic Missile", "Sleep"), {}),
        ("hp", 1, "", (), {}),
        ("hp", 3, "", (), {}),
        ("hp", 1, two_weapons, (), {}),
        ("hp", 3, "", ("Cure Wounds", "Magic Missile", "Hold Person"), {}),
        ("hp", 1, "", ("Twisting Blade",), {}),
        ("armor", 3, "wounds 3", (), {}),
        ("armor", 1, f"wounds 3, {two_weapons}", (), {}),
        ("armor", 2, "wounds 3", ("Cure Wounds (wounds)", "Fireball (wounds)"), {}),
    ]
    rows = [["mirror match", "with", "against `attack`", "against `careful`"]]
    for system, size, stats, abilities, rules in cases:
        # Each side joins first in half of the fights, which in `armor` is to strike first.
        orders = ("party", "foes"), ("foes", "party")
        states = [mirror(system, size, stats, *abilities, sides=it, **rules) for it in orders]
        rivals: tuple[Tactics, ...] = ("attack", "careful")
        shares = [sum(share(it, rival) for it in states) / 2 for rival in rivals]
        extras = [f"`{rule}:{value}`" for rule, value in rules.items()]
        extras += [it.removesuffix(" (wounds)") for it in abilities]
        extras += ["a dagger in hand, and a greatsword"] * (two_weapons in stats)
        name = f"`{system}`, {size} v {size}"
        rows.append([name, ", ".join(extras) or "swords", *(f"{it:.1%}" for it in shares)])
    return rows


def share(state: Fight, rival: Tactics) -> float:
    """Of a `smart` party. A fight that nobody wins counts half."""
    plan: Plan = {"party": "smart", "foes": rival}
    forecast = simulate(state, plan, fights=SMART_FIGHTS // 2, seed=state.sides.index("party"))
    return (1 + (forecast.wins["party"] - forecast.wins["foes"]) / forecast.fights) / 2


def acolytes() -> Table:
    party = [pc(f"Hero {n}") for n in range(3)]
    leader, followers = npc("Leader", hp=10), {"count": 6, "hp": 2, "weapon": "dagger"}
    cases = {
        "alone": [leader],
        "alone, with 22 hp": [npc("Leader", hp=22)],
        "six free acolytes": [leader, npc("Acolyte", **followers)],
        "six as minions": [leader, npc("Acolyte", master="Leader", **followers)],
    }
    rows = {name: outcome(fight("hp", *party, *foes)) for name, foes in cases.items()}
    chart(
        "acolytes",
        {"The leader wins against three": {name: 1 - w for name, (w, _) in rows.items()}},
    )
    return [
        ["the leader", "his side wins", "rounds"],
        *([n, f"{1 - w:.1%}", f"{r:.1f}"] for n, (w, r) in rows.items()),
    ]


def blows(armor: Options, until: str, **rules: str) -> float:
    """One-wound blows, on average, until a wound gets through, a die breaks, or all have."""
    start = fight("armor", npc("Dummy", wounds=9999, **armor), **rules)
    referee, whole, struck = Bouts(start, "1"), start.named("Dummy").unbroken_dice, 0
    done = {
        "wound": lambda it: it.harm.wounds,
        "first": lambda it: it.unbroken_dice < whole,
        "last": lambda it: not it.unbroken_dice,
    }[until]
    for _ in range(FIGHTS):
        referee.fight = start.copy()
        while not done(referee.fight.named("Dummy")):
            engine.perform(referee, Hit(["Dummy"], damage="1"))
            struck += 1
    return struck / FIGHTS


def armor() -> Table:
    kinds: dict[str, Options] = {
        "light": {"armor": "light"},
        "heavy": {"armor": "heavy"},
        "trollskin": {"armor": "trollskin"},
        "trollskin and shield": {"armor": "trollskin", "shield": True},
    }
    rows = {
        name: [
            *(blows(it, until) for until in ("wound", "first", "last")),
            blows(it, "last", breakage="piece"),
        ]
        for name, it in kinds.items()
    }
    panels = {
        "Blows until a die breaks": {name: row[1] for name, row in rows.items()},
        "Blows until all are broken": {name: row[2] for name, row in rows.items()},
    }
    chart("armor", panels, ".1f", 12)
    head = [
        "armor",
        "to the first wound",
        "to the first break",
        "to the last",
        "to the last, `breakage:piece`",
    ]
    return [head, *([name, *(f"{it:.1f}" for it in row)] for name, row in rows.items())]


def main(*named: str) -> None:
    for study in (tactics, variants, hit_dice, breath, acolytes, arts, techniques, armor):
        if named and study.__name__ not in named:
            continue
        head, *rows = (f"| {' | '.join(row)} |\n" for row in study())
        table = head + "|---" * (head.count("|") - 1) + "|\n" + "".join(rows)
        page = (DOCS / "balance.md").read_text(encoding="utf-8")
        page = re.sub(rf"(<!-- {study.__name__} -->\n)(\|.*\n)*", rf"\g<1>{table}", page)
        (DOCS / "balance.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Show the odds of an attack and of a fight, in words and charts."""

from bot.odds.attack import AttackOdds
from bot.odds.margin import widest_margin
from bot.odds.simulation import Forecast
from bot.rules.actions import Attack
from bot.rules.fight import Fight
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.plans import Tactics
from bot.ui.advice import charts
from bot.ui.advice.roll_odds import exactly, percent
from bot.ui.fight.replies import fitted
from bot.ui.kit.message import File, Message
from bot.ui.kit.text import bold, clip, counted, escape, names, plain
from bot.ui.narration.armor import BANDS

_OUTCOMES = {
    "miss": "a miss",
    "hit": "a hit",
    **{f"band-{band}": words for band, words in BANDS.items()},
    "blocked": "{name}'s Shield Arm stops it all",
    "absorbed": "an ability of {name}'s stops it all",
    "immune": "{name}'s immunity ({topic}) stops some or all of it",
    "resists": "{name}'s resistance ({topic}) halves some or all of it",
    "turned": "{name} turns it on another foe",
    "staggered": "{name} is staggered",
    "holds": "{name} holds on, still staggered",
    "recovering": "{name} holds on, and is recovering",
    "sundered": "{name}'s weapon or shield is broken",
    "disarmed": "{name} is disarmed",
    "struck-back": "{name} is struck back",
    "narrated": "the GM narrates a cost",
    "armor-broken": "a piece of {name}'s armor breaks",
    "wounded": "{name} takes {amount} wound{s}",
    "rider": "{name} is hit with {topic}",
    "ability": "{name} uses {topic}",
    "condition": "{name} is {topic}",
    "debility": "{name} suffers a debility",
    "minions-lost": "{name} loses {amount} minion{s}",
    "helpless": "{name} is left helpless",
    "out": "{name} is taken out",
    "fled": "{name} flees",
    "surrendered": "{name} surrenders",
    "up": "{name} gets up",
}
_CHARTED = 12
OUT_OF_TIME = "**Time ran out**, so there were fewer fights than usual and the margin is wider."


def attack_odds(fight: Fight, action: Attack, odds: AttackOdds) -> Message:
    order = list(_OUTCOMES)
    verb = "attacks" if len(action.by) == 1 else "attack"
    lines = [
        f"If **{names(action.by, 3)}** {verb} **{names([action.target, *action.more], 3)}** now:"
    ]
    for outcome in sorted(odds.chances, key=lambda it: (order.index(it.what), it)):
        chance = odds.chances[outcome]
        words = _OUTCOMES[outcome.what].format(
            name=escape(outcome.name),
            topic=escape(outcome.topic),
            amount=outcome.amount,
            s="" if outcome.amount == 1 else "s",
        )
        if odds.several and not outcome.name:
            words += ", at least once"
        lines.append(f"**{percent(chance)}** {words}{'' if odds.samples else exactly(chance)}")
    if odds.damage:
        lost = (f"{escape(name)} {float(hp):.2f}" for name, hp in odds.damage.items())
        lines.append(f"Hit points lost, on average: {', '.join(lost)}.")
    method = "Exact, over every way that the dice can fall."
    if odds.samples:
        points = widest_margin(odds.samples) * 100
        method = f"An estimate from {odds.samples:,} attacks, within {points:.1f} points at 95%."
    lines.append(f"-# {method} Several of these can happen together.")
    if odds.assumed:
        assumed = ", ".join(f"{escape(kind)}:{choice}" for kind, choice in odds.assumed)
        lines.append(f"-# With no standing answer, this assumes {assumed}.")
    if fight.question:
        lines.append("-# It leaves out whatever the open question leads to.")
    return fitted("\n".join(lines), Message(private=True))


def verdict(fight: Fight, forecast: Forecast) -> list[tuple[str, float]]:
    """List the chance of each way that the fight can end."""
    # Foes who only arrive in the simulation are not among the fight's sides.
    sides = dict.fromkeys([*fight.sides_up_in_order, *forecast.wins])
    counts = [(side, forecast.wins[side]) for side in sides]
    counts += [
        it for it in (("nobody", forecast.draws), ("stalemate", forecast.stalemates)) if it[1]
    ]
    return [(name, count / forecast.fights) for name, count in counts]


def at_risk(fight: Fight, forecast: Forecast) -> list[tuple[str, float]]:
    """List each standing fighter's chance of going down, with the PCs first."""
    up = sorted((f for f in fight.fighters.values() if f.status == "up"), key=lambda f: not f.owner)
    return [(fighter.name, forecast.downs[fighter.name] / forecast.fights) for fighter in up]


def foretell(fight: Fight, tactics: Tactics, forecast: Forecast) -> str:
    rounds = SYSTEMS[fight.system].has_rounds
    wins = ", ".join(f"{bold(name)} {chance:.0%}" for name, chance in verdict(fight, forecast))
    lines = [f"Who wins from here: {wins}."]
    if forecast.length is None:
        lines = ["This fight is a **stalemate**: played like this, it cannot end."]
    else:
        unit = "rounds" if rounds else "attacks by each PC"
        lines.append(f"It lasts about {forecast.length:.1f} {unit}.")
    down = ", ".join(f"{escape(name)} {chance:.0%}" for name, chance in at_risk(fight, forecast))
    return "\n".join(
        [
            *lines,
            f"Chance of going down: {down}.",
            *([OUT_OF_TIME] if forecast.out_of_time else []),
            f"-# From {counted(forecast.fights, 'simulated fight')} under these rules; within "
            f"{forecast.margin * 100:.1f} points at 95% confidence.",
            f"-# {how_they_play(fight, tactics)} Standing answers hold, and other questions get "
            "the sensible answer. Conditions, triggered abilities and morale all count.",
        ]
    )


def how_they_play(fight: Fight, tactics: Tactics) -> str:
    rolling = "" if SYSTEMS[fight.system].has_rounds else "Only PCs roll, and a cost is a hit. "
    weakest = "the foe in reach nearest to falling"
    plans = {
        "attack": f"All attack {weakest}, and spend no turn on anything else.",
        "careful": f"All attack {weakest}, but catch breath when staggered.",
        "smart": "All choose weapons and targets, and heal, aid, use abilities or catch breath "
        "where that pays.",
        "auto": f"PCs attack {weakest}, and NPCs play as /auto does.",
    }
    return rolling + plans[tactics]


def fight_odds(fight: Fight, tactics: Tactics, forecast: Forecast) -> Message:
    panels = [
        (title, [(name, chance, f"{chance:.0%}", colour) for name, chance in rows[:_CHARTED]])
        for title, rows, colour in (
            ("Chance of winning", verdict(fight, forecast), charts.GOLD),
            ("Chance of going down", at_risk(fight, forecast), charts.BLUE),
        )
    ]
    text = foretell(fight, tactics, forecast)
    alt = clip(f"Bar charts of who wins and who goes down. {plain(text)}", 1000)
    return fitted(text, Message(files=[File("odds.png", charts.bar_chart(panels), alt)]))

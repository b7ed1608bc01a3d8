"""Two fights that differ only in what is secret look the same to the players, everywhere.

For a longer search, set SECRET_SEEDS to the number of pairs to play in each system, and
SECRET_LINES to the number of commands in each.
"""

import json
import os
import random
import re
from difflib import unified_diff
from itertools import accumulate
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from bot.dice import DiceSource
from bot.rules.live import LiveReferee
from bot.ui.kit.refusals import APOLOGY
from tests.services.test_undo_property import fill
from tests.table import ScriptedTable

SEEDS = range(int(os.environ.get("SECRET_SEEDS", "1")))
LINES = int(os.environ.get("SECRET_LINES", "30"))
SYSTEMS = ["stagger", "hp", "armor"]

# `<a/b>` is a in one fight and b in the other. With `Faces`, the two come to the same.
NUMBERS = (
    "hp:<400/420> ac:<11/13> attack:<1/2> hd:<d8/d12> save:<11/14> wounds:<90/92> str:<0/1> "
    "dex:<20/30> armor:<heavy/trollskin> weapon:club damage:<1d6/1d6+3-3>"
)
STAT_LINE = "stats:AC <8 [11]/6 [13]>, HD <90/92>, hp <400/420>, Att 2 x claw (1d3), ML <6/7>"
ALIKE = "armor:<heavy/trollskin> dex:<20/30> wounds:<90/92> hd:<d8/d12> attack:<1/2> save:<11/14>"

OPENING = f"""
    gm: /ability save name:Blast when:use damage:<1d4/1d4+5-5> save:spells uses:<50/60>
    gm: /ability save name:Touch when:hit condition:paralysed turns:1 save:paralysis
    gm: /ability save name:Mend when:turn heal:<500/510>
    gm: /ability save name:Bless when:use heal:<1d4/1d4+5-5> who:other
    gm: /ability save name:Riposte when:missed do:attack may:true uses:<50/60>
    gm: /ability save name:Hide when:struck reduce:<50/52>
    gm: /ability save name:Rage when:use who:self condition:raging ac:<1/2> turns:2
    gm: /ability save name:Burst when:fall damage:<1d4/1d4+5-5>
    ann: /ability save name:Bolt when:use damage:1d4 save:spells
    gm: /fight start system:SYSTEM secrets:SECRETS
    ann: /join name:Mira hp:60 wounds:9 arts:5 armor:light
    bob: /join name:Wen hp:60 wounds:9 arts:3
    ann: /ability give target:Mira name:Bolt
    gm: /fight add name:Orc count:2 {NUMBERS} stats:morale <6/7>, notes <fears fire/fears ice>
    gm: /fight add name:Bear {STAT_LINE} {ALIKE}
    gm: /fight add name:Guide side:party {NUMBERS}
    gm: /ability give target:Orc name:Blast
    gm: /ability give target:Orc name:Rage
    gm: /ability give target:Orc name:Bless
    gm: /ability give target:Bear name:Riposte
"""

PLAY = {
    "{ann|bob}: /attack target:{up} {||rolls:19 1|rolls:20 1 99|rolls:1 1 6 6|sunder:weapon}": 10,
    "gm: /attack by:{some} target:{up}": 8,
    "gm: /hit target:{some} {by:{up}|damage:1|damage:1d2 save:breath|damage:1 pierce:true}": 4,
    "gm: /hit target:{Orc 1|Orc 2|Bear} damage:900": 1,
    "gm: /{next|next|auto|auto tactics:weakest|done by:{up}}": 8,
    "gm: /use ability:{Blast|Bless|Rage} by:{Orc 1|Orc 2} {target:{up}|target:{up}|}": 4,
    "ann: /use ability:Bolt target:{some} {|rolls:1 99}": 2,
    "gm: /ability give target:{Orc 1|Bear} name:{Touch|Mend|Hide|Burst|Riposte}": 3,
    f"gm: /fight add name:Imp {{count:9|count:1d2|master:Bear}} {NUMBERS}": 2,
    f"gm: /fight add name:Bat {ALIKE} ac:<11/13> stats:hit_dice 1d4+<400/420>": 1,
    "gm: /fight edit fighter:{Orc 1|Bear} {ac:<11/12>|hp:<400/420>}": 1,
    "gm: /fight edit fighter:{Orc 1|Bear} stats:system {hp|armor|stagger}": 1,
    "gm: /fight rules {initiative:{dex|fighter|side}|hitpoints:roll|morale:on|helpless:on}": 3,
    "gm: /fight rules {npcs:auto|pass:manual|recovery:roll|blow:choose|breakage:piece}": 1,
    "gm: /{save vs:spells|morale} target:{Orc|Bear|foes}": 3,
    "gm: /{breath|hold|flee|policy ability:yes fighter:Bear}": 1,
    "gm: /use ability:Bless by:Orc 1 target:{party|foes}": 1,
    "gm: /attack by:foes target:{party|Mira}": 2,
    "gm: /heal target:{some}": 2,
    "gm: /condition target:{some} name:{asleep|sick damage:1|prone} turns:1": 2,
    "gm: /fight remove fighter:{Orc 2|Imp}": 1,
    "{ann|bob}: /fight edit fighter:{Mira|Wen} {side:foes|side:party|name:{Orc 2|Imp|foes}}": 3,
    "cat: /join name:{Kay|Lurker|Orc 3} side:{foes|shadows} hp:60 wounds:9": 1,
    "{ann|bob|cat}: /{repair|heal} target:{{some}|Lurker}": 2,
    "{ann|bob|cat}: /repair target:{one} {piece:{heavy|zzz}|amount:9}": 2,
    "{ann|bob|cat}: /heal target:{Orc 1|Bear|Lurker} {amount:1|debility:str}": 1,
    "{ann|bob}: /{attack|condition name:wet} target:{Lurker|Lurkr|Orc 3|Orc 1-9|shadows}": 2,
    "{ann|bob}: /move area:{roof|field}": 1,
    "gm: /{undo|undo|redo}": 4,
}

# These lines are played in only one of the two fights.
BACKSTAGE = [
    "gm: /fight add hidden:true name:{Lurker|Orc count:2|Imp master:Bear} {|area:Roof}",
    "gm: /fight add hidden:true name:Shade count:1d4 side:shadows area:Roof stats:morale 2",
    "gm: /fight edit fighter:Shade {hp:3|area:Pit|side:party|name:Wraith}",
    "gm: /{condition name:sick damage:1|heal|save} target:Shade",
    "gm: /ability give target:Shade name:{Mend|Burst}",
]

LOOKS = [
    "ann: /fight show",
    "ann: click Attack",
    "ann: click Answer",
    "ann: click Use",
    "ann: click Move",
    "ann: click More",
    "ann: click All the dice",
    "ann: /fight export",
    "ann: /fight log",
]
LAST_LOOKS = ["ann: /data export", "gm: /fight end", "ann: click Read the log"]


class Faces(DiceSource):
    """The dice of one roll show one face, so that how many there are changes nothing. No face
    is near a number that the two fights differ in."""

    line = roll_number = 0
    rolled = ()

    def begin_line(self):
        pass

    take_back_line = begin_line

    def roll(self, sides):
        safe = {20: (1, 3, 18, 19, 20), 6: (1, 2, 4, 5, 6), 8: (1, 8), 12: (1, 8)}
        chance = random.Random(f"{self.line} {self.roll_number}")
        return chance.choice(safe.get(sides, range(1, sides + 1)))


class Watcher:
    """Keeps all that the players of one fight are shown."""

    def __init__(self, table, world):
        self.table, self.world, self.facts = table, world, None

    async def send(self, line, seed=""):
        self.table.dice.line = seed
        line = re.sub(r"<([^<>/]*)/([^<>]*)>", lambda it: it[1 + self.world], line)
        result = await self.table.send(line)
        assert APOLOGY not in result.text, line
        self.ok, self.facts = result.ok, result.fight
        seen = [
            replace(post, files=[_contents(file) for file in post.files])
            for post in result.messages
            if not (post.only_controls or (post.private and line.startswith("gm:")))
            and (post.private or " rules" not in post.footer)
        ]
        self.tracker = [it.embeds for it in self.table.trackers[-1:]]
        return seen

    async def look(self, line, seed):
        return await (self.send(line, seed) if line else self.suggestions())

    async def suggestions(self):
        """Ask for suggestions for each kind of option, naming each NPC in turn."""
        seen, kinds = [], {}
        for name, spec in self.table.server.commands().items():
            options = {it["name"]: it for it in spec.get("options", ()) if it.get("autocomplete")}
            for option, it in options.items():
                others = [key for key in ("target", "by") if key in options and key != option]
                kinds.setdefault(it["description"], (name, option, others))
        for name, option, others in kinds.values():
            filled = "".join(f"{key}:Bear " for key in others)
            line = f"ann: /{name} {filled}{option}:"
            seen.append((line, await self.table.suggest(line)))
        for typed in ("Orc 1-", "Orc 1-9", "Orc 1, ", "Lu"):
            seen.append(await self.table.suggest(f"ann: /attack target:{typed}"))
        return seen

    @property
    def happened(self):
        """Read the GM's export, which uses none of the code that keeps secrets."""
        facts = self.facts or {"fighters": []}
        fighters = [it for it in facts["fighters"] if not it["hidden"]]
        return [facts.get(key) for key in ("round", "turn", "question")], [
            (it["name"], it["status"], it["conditions"], it.get("stance"), _health(it))
            for it in fighters
        ]


def _health(fighter):
    left, most = (fighter.get(f"{it}wounds", fighter.get(f"{it}hp", 0)) for it in ("", "max_"))
    return left == most, left * 2 > most


def _contents(file):
    text = re.sub(r"\d{10,}", "0", Path(file).read_bytes().decode(errors="replace"))
    if file.endswith("fight.json"):
        facts = json.loads(text)
        # A known leak, which test_secrets.py has a case for.
        facts.get("state", {}).pop("pending", None)
        return facts
    return re.sub(r'"(number|version|tracker_version|shown_version)":\d+', "", text)


@pytest.fixture
def two_fights(migrated_sqlite_file, tmp_path, monkeypatch):
    once = LiveReferee._once

    def numbered(referee, *arguments):
        referee._source.roll_number = len(referee.rolls)
        return once(referee, *arguments)

    monkeypatch.setattr(LiveReferee, "_once", numbered)

    def table(name):
        (tmp_path / name).mkdir()
        (file := tmp_path / name / "fight.db").write_bytes(migrated_sqlite_file.read_bytes())
        table = ScriptedTable(f"sqlite:///{file}", files=tmp_path / name)
        table.dice = Faces()
        return table

    return table("first"), table("second")


def draw(facts, rng):
    if facts["question"] and rng.random() < 0.8:
        return f"gm: /answer choice:{rng.choice(facts['question']['choices'])}"
    in_sight = {"fighters": [it for it in facts["fighters"] if not it["hidden"]]}
    return fill(rng.choices(list(PLAY), PLAY.values())[0], in_sight, rng)


async def play(table, opening, seed):
    """Returns each step: its line, what had happened after it, and what players saw."""
    rng, steps = random.Random(seed), []
    async with table:
        watcher = Watcher(table, 0)

        async def step(line):
            seen = await watcher.look(line, f"{seed} {len(steps)}")
            steps.append((line, watcher.happened, (seen, watcher.tracker)))

        for line in filter(None, map(str.strip, opening.splitlines())):
            await step(line)
            assert watcher.ok, line
        assert watcher.tracker
        for number in range(1, LINES + 1):
            await step(draw(watcher.facts, rng))
            for line in LOOKS * (number % 30 == 0):
                await step(line)
        for line in ("ann: /fight edit fighter:Mira side:foes", None, *LAST_LOOKS):
            await step(line)
    return steps


def require_alike(one, other, story):
    if one != other:
        texts = (
            json.dumps(it, indent=0, ensure_ascii=False) for it in msgspec.to_builtins([one, other])
        )
        changes = unified_diff(*(text.replace("\\n", "\n").splitlines() for text in texts), n=1)
        pytest.fail("\n".join([story, *changes]), pytrace=False)


def story(steps, number):
    return "\n".join(line or "(autocomplete)" for line, _, _ in steps[: number + 1])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
async def test_hidden_numbers_change_nothing_that_players_see(two_fights, system, seed):
    seed = f"{system} {seed}"
    opening = OPENING.replace("SYSTEM", system).replace("SECRETS", "on")
    steps = await play(two_fights[0], opening, seed)
    async with two_fights[1] as table:
        watcher = Watcher(table, 1)
        for number, (line, happened, seen) in enumerate(steps):
            now = await watcher.look(line, f"{seed} {number}")
            if watcher.happened != happened and os.environ.get("SECRET_SEEDS"):
                pytest.skip(f"The fights went different ways at {line}")
            require_alike(
                (watcher.happened, (now, watcher.tracker)), (happened, seen), story(steps, number)
            )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS if SEEDS[1:] else ["hp"])
async def test_hidden_fighters_change_nothing_that_players_see(two_fights, system, seed):
    seed, rng = f"ambush {system} {seed}", random.Random(seed)
    opening = OPENING.replace("SYSTEM", system).replace("SECRETS", "off")
    opening += "ann: /odds attack target:Orc 1" * (system == "hp")
    steps = await play(two_fights[0], opening, seed)
    async with two_fights[1] as table:
        watcher, unseen = Watcher(table, 0), 0
        for number, (line, happened, seen) in enumerate(steps):
            idle = watcher.facts and not watcher.facts["question"]
            if idle and number > 14 and rng.random() < 0.4 and not redo_ahead(steps[number:]):
                backstage = fill(rng.choice(BACKSTAGE), watcher.facts, rng)
                shown = await watcher.send(backstage)
                require_alike(shown, [], f"{story(steps, number - 1)}\n{backstage}")
                unseen += watcher.ok
            now = await watcher.look(line, f"{seed} {number}")
            while line in ("gm: /undo", "gm: /redo") and watcher.ok and not now:
                # That was a hidden fighter's command, which the other fight lacks.
                now = await watcher.look(line, f"{seed} {number}")
            require_alike(
                (watcher.happened, (now, watcher.tracker)), (happened, seen), story(steps, number)
            )
        assert unseen > 2


def redo_ahead(steps):
    """Any command, even one for a hidden fighter, empties the redo stack."""
    moves = ({"gm: /undo": 1, "gm: /redo": -1}.get(line, 0) for line, _, seen in steps if seen[0])
    return any(depth < 0 for depth in accumulate(moves))

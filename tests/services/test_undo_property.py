"""Whatever is typed, and whenever the bot restarts, /undo and /redo retrace it exactly.

For a longer search, set UNDO_SEEDS to the number of fights to play in each system.
"""

import json
import os
import random
import re
import sqlite3
from contextlib import closing

import msgspec
import pytest

from bot.rules.fight import Fight
from bot.ui.kit.refusals import APOLOGY
from tests.table import ScriptedTable

SEEDS = range(int(os.environ.get("UNDO_SEEDS", "1")))
LINES = 100

OPENING = """
    ann: /character create name:Mira hp:12 arts:3 armor:heavy shield:true wounds:2 str:1
    gm: /bestiary save name:Troll hp:15 armor:trollskin wounds:3 weapon:troll punch
    gm: /ability save name:Blast when:use damage:2d6 save:spells uses:2
    gm: /ability save name:Touch when:hit condition:paralysed turns:2 save:paralysis
    gm: /ability save name:Mend when:turn heal:1
    gm: /ability save name:Riposte when:missed do:attack may:true
    gm: /ability save name:Hide when:struck reduce:1
    gm: /ability save name:Burst when:fall damage:1d4
    gm: /fight start system:{system}
"""

CAST = (
    "ann: /join name:Mira",
    "bob: /join name:Wen hp:14 arts:5 wounds:2",
    "gm: /fight add name:Page count:2 hp:3 master:Wen",
    "gm: /fight add name:Orc count:3 shield:true stats:morale 7",
    "gm: /ability give target:Orc name:Blast",
    "gm: /ability give target:Wen name:Riposte",
)

# A line and its weight. `{a|b}` is one or the other; `{one}`, `{up}` and `{some}` are filled with
# any fighter, one who is up, and a fighter or a group.
TEMPLATES = {
    "gm: /attack by:{some} target:{up} {|||bonus:4|position:true|weapon:fists|rolls:6 6}": 16,
    "{ann|bob}: /attack target:{up} {||sunder:weapon|sunder:shield|rolls:19}": 5,
    "gm: /hit target:{some} {by:{up}|damage:1d6|damage:2 kind:arms|damage:9}": 6,
    "{gm|gm|gm|ann}: /next": 6,
    "{ann|bob|cat}: /join {name:Mira|name:Kay weapon:bow|name:Lio side:rogues arts:4}": 1,
    "gm: /fight add name:{Troll|Imp weapon:whip|Orc count:2 area:hill|Hound master:{one}}": 2,
    "gm: /fight edit fighter:{some} {hp:9|side:party|area:field|owner:cat|master:none}": 1,
    "gm: /fight edit fighter:{one} {name:Grim|name:Orc 9|weapon:axe|master:{one}}": 1,
    "gm: /fight edit fighter:{one} {armor:none|class:none|reach:melee|size:serious|wounds:1}": 1,
    "gm: /fight remove fighter:{one}": 1,
    "gm: /fight rules {helpless:{on|off}|recovery:{roll|spend}|rally:{on|off}}": 1,
    "gm: /fight rules {blow:{choose|table}|partial:{cost-only|damage}|breakage:{piece|die}}": 1,
    "gm: /fight rules secrets:{on|off} {parting:{on|off}|initiative:{side|fighter|fixed}}": 1,
    "gm: /fight gm member:cat {|remove:true}": 1,
    "gm: /policy fighter:{some} {guard:{one|ask}|parting:{yes|ask}|stay:roll|cost:hit}": 1,
    "gm: /breath by:{one}": 1,
    "gm: /{aid|execute} by:{up} target:{one}": 2,
    "gm: /move area:{field|hill|gate} fighter:{some} {|alone:true}": 2,
    "gm: /engage by:{up} target:{up}": 1,
    "gm: /{disengage|hold} by:{up}": 2,
    "gm: /equip by:{up} weapon:{sword|fists}": 1,
    "gm: /heal target:{some} {||amount:1d4|debility:str}": 4,
    "gm: /repair target:{one}": 1,
    "gm: /condition target:{one} name:{stunned|blessed|prone} {||rounds:2|remove:true}": 4,
    "gm: /condition target:{some} name:{asleep|entangled|sick damage:1d4|weak ac:-2} turns:2": 3,
    "gm: /condition target:{one} name:cursed attack:-1 {lasting:true|effect:cannot-act}": 1,
    "gm: /hit target:{some} damage:2d6 {save:spells|once:true|pierce:true|condition:stunned}": 2,
    "gm: /attack by:{foes|party} target:{up}, {up}": 2,
    "gm: /save target:{some} vs:{death|spells}": 1,
    "gm: /fight add name:Bear count:1d2 stats:AC 6 [13], HD 2, Att 2 x claw (1d3), ML 6": 1,
    "gm: /fight add name:Spy {hidden:true|hidden:true count:2|stats:system armor, morale 5}": 1,
    "gm: /fight edit fighter:{some} stats:{system hp|system stagger|system armor|morale 4}": 2,
    "gm: /{fight reveal|next surprise:foes}": 1,
    "gm: /fight rules {npcs:{auto|gm}|pass:{auto|manual}|morale:{on|off}|hitpoints:roll}": 2,
    "gm: /fight rules {initiative:dex|remind:1|timeout:2}": 1,
    "gm: /auto {||by:{some}|tactics:weakest|tactics:random|pass:false}": 4,
    "gm: /done by:{up}": 2,
    "gm: /morale target:{some}": 1,
    "gm: /flee by:{up} {|surrender:true}": 1,
    "gm: /ability give target:{some} name:{Blast|Touch|Mend|Riposte|Hide|Burst}": 5,
    "gm: /ability give target:{one} name:{Blast|Riposte|Shield Arm} {|remove:true}": 1,
    "gm: /use ability:Blast by:{Orc 1|Orc 2|{up}} target:{some}": 3,
    "gm: /fight end": 1,
    "{gm|gm|ann}: /undo": 4,
    "gm: /redo": 2,
    "restart": 2,
}


def fill(template, facts, rng):
    names = [fighter["name"] for fighter in facts["fighters"]] or ["Nobody"]
    up = [fighter["name"] for fighter in facts["fighters"] if fighter["status"] == "up"] or names
    lists = {"one": names, "up": up, "some": up + [name.rstrip(" 0123456789") for name in names]}

    def choose(match):
        return rng.choice(lists.get(match[1]) or match[1].split("|"))

    while "{" in template:
        template = re.sub(r"\{([^{}]*)\}", choose, template)
    return template.strip()


def draw(facts, rng):
    if facts is None:
        return "gm: /undo"
    if facts["question"] and rng.random() < 0.6:
        return f"gm: /answer choice:{rng.choice(facts['question']['choices'])}"
    return fill(rng.choices(list(TEMPLATES), TEMPLATES.values())[0], facts, rng)


def meaning(facts):
    """A `state` may spell out a default or leave it out, and be the same fight."""
    return facts and facts | {"state": msgspec.convert(facts["state"], Fight, str_keys=True)}


class Witness:
    """Remembers the exported fight at each depth of the undo stack, and holds the bot to it."""

    def __init__(self, table):
        self.table = table
        self.facts = table.last.fight
        self.seen = {0: meaning(self.facts)}
        self.depth = self.commands = 0
        self.typed = []

    async def send(self, line):
        self.typed.append(line)
        result = await self.table.send(line)
        story = "\n".join([*self.typed, result.text])
        assert APOLOGY not in result.text, story
        assert result.ok or not result.note, f"the bot never saw this line:\n{story}"
        commands, waiting = self.count()
        depth, verb = commands + waiting, line.partition("/")[2].partition(" ")[0]
        if not result.ok or line == "restart":
            assert depth == self.depth, story
        elif verb in ("undo", "redo"):
            assert depth == self.depth + (1 if verb == "redo" else -1), story
        else:
            # An answer rewrites the command that asked, and the commands waiting behind it.
            kept = self.commands if verb == "answer" else self.depth + 1
            self.seen = {at: facts for at, facts in self.seen.items() if at < kept}
        # Commands that ran from the line, one after another, left states that nobody has seen.
        now = meaning(result.fight)
        assert now == self.seen.setdefault(depth, now), story
        self.facts, self.depth, self.commands = result.fight, depth, commands
        return result.ok

    def count(self):
        """How many commands are on the undo stack, and how many are waiting."""
        with closing(sqlite3.connect(self.table.bot.database.address.file)) as connection:
            (state,) = connection.execute("SELECT state FROM fights").fetchone()
            below = dict(
                connection.execute("SELECT number, json_extract(body, '$.below') FROM entries")
            )
        record = json.loads(state)
        commands, top = 0, record.get("undo")
        while top:
            commands, top = commands + 1, below[top]
        return commands, len(record.get("waiting", ()))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
@pytest.mark.parametrize("backend", ["sqlite"])
async def test_any_fight_undoes_to_its_start_and_redoes_to_its_end(
    database_url, tmp_path, system, seed
):
    rng = random.Random(f"{system} {seed}")
    async with ScriptedTable(database_url, seed=seed, files=tmp_path) as table:
        await table.play(OPENING.format(system=system))
        witness = Witness(table)
        for line in CAST:
            assert await witness.send(line)
        for _ in range(LINES):
            await witness.send(draw(witness.facts, rng))
        end = witness.depth
        assert end > LINES / 5, "too much was refused for this to show anything"

        await witness.send("restart")
        while await witness.send("gm: /undo"):
            pass
        assert witness.depth == 0
        await witness.send("restart")
        for _ in range(end):
            assert await witness.send("gm: /redo")
        assert not table.server.env.errors


@pytest.mark.parametrize(
    "lines",
    [
        ["/fight rules secrets:on parting:on"],
        [f"/condition target:Mira name:{it}" for it in ("prone", "blessed", "prone remove:true")],
    ],
    ids=["a restated default", "the order of conditions"],
)
@pytest.mark.parametrize("backend", ["sqlite"])
async def test_what_the_search_has_found(table, lines):
    await table.play(OPENING.format(system="hp"))
    witness = Witness(table)
    for line in (CAST[0], *(f"gm: {line}" for line in lines), "gm: /undo", "gm: /redo"):
        assert await witness.send(line)

"""Seeded random fights with mixed systems, random abilities, routines, morale and ambushes."""

import os
import random
from contextlib import suppress

import msgspec
import pytest

from bot.dice import SeededDice
from bot.odds import simulation
from bot.refusal import Refusal
from bot.rules import actions as do
from bot.rules import engine, patch
from bot.rules.fight import Answer, Fight, inconsistency
from bot.rules.house_rules import VALUES
from bot.rules.sheets.ability_options import read_ability
from bot.rules.sheets.options import new_character
from bot.rules.systems import SYSTEMS
from bot.rules.tactics.legal import legal_moves
from bot.ui.narration import Voice, narrate
from tests.arena import Arena
from tests.rules.test_random_fights import any_action

ABILITY = {
    "who": ["other", "self", "engaged", "foes", "allies", "everyone"],
    "only": ["weapon", "unarmed", "claw"],
    "damage": ["1", "1d6", "2d6+str"],
    "heal": ["1", "1d4"],
    "save": ["spells"],
    "condition": ["asleep", "stunned", "entangled", "sore"],
    "turns": [1, 2],
    "ongoing": ["1d3"],
    "do": ["attack", "attack", "disarm", "sunder", "take-out"],
    "reduce": [1, 3],
    "uses": [1, 2],
    "may": [True],
}
LINES = [
    "HD 2, Att 2 x claw (1d3), 1 x bite (1d6), ML 6",
    "HD 1, Att 2 x sword (1d6), ML 8",
    "ML 5",
]


def any_ability(chance):
    while True:
        typed = {key: chance.choice(it) for key, it in ABILITY.items() if chance.random() < 0.25}
        when = chance.choice(["use", "hit", "struck", "missed", "turn", "fall"])
        with suppress(Refusal):
            return read_ability({"name": f"Trick {chance.randrange(4)}", "when": when, **typed})


def members(system, chance):
    rules = {rule: chance.choice(it) for rule, it in VALUES.items() if rule != "hitpoints"}
    arena = Arena(system, **rules)
    for name in "ABCDEF":
        (arena.pc if name in "AB" else arena.npc)(
            name,
            master=chance.choice("AC") if name == "F" else None,
            stats=f"{chance.choice(LINES)}, system {chance.choice(list(SYSTEMS))}",
            hp=chance.randint(3, 20),
            wounds=3,
            arts=chance.choice([0, 0, 3, 5]),
        )
        for _ in range(chance.randrange(4)):
            arena.do(do.Give([name], any_ability(chance)))
    return arena.fight


def any_new_action(fight, chance):
    names = fight.names + [it.name for it in fight.hidden.values()]
    one, other, third = (chance.choice(names) for _ in range(3))
    lurker = new_character("Imp", {}, pc=False)
    return chance.choice(
        [
            *[do.Auto(tactics=chance.choice(["spread", "weakest", "random"])), do.Next()] * 3,
            *[do.Heal([one, other])] * 3,
            do.Auto([one, other], grouped=[one]),
            do.Attack([one, other], third, more=[one], grouped=[one, other]),
            do.Hit(
                [one, other], chance.choice([third, None]), "2d4", save="breath", condition="asleep"
            ),
            do.Hit([one, other], third, once=True),
            do.SetCondition(one, "ill", turns=2, damage="1d4", effect="cannot-move"),
            do.Edit([one], {"system": chance.choice(list(SYSTEMS))}),
            do.Enlist(lurker, 2, master=chance.choice([None, one]), hidden=True),
            do.Enlist(lurker),
            do.Reveal([one]),
            do.Remove([one]) if len(fight.names) > 5 else do.Done([one]),
            do.RollSave([one]),
            do.CheckMorale([one, other]),
            do.Flee([one], chance.random() < 0.5),
            do.Rest(fight.names, "night"),
        ]
    )


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("FIGHT_SEEDS", "4"))))
def test_every_command_ends_is_told_and_can_be_taken_back(system, seed):
    chance, dice = random.Random(seed), SeededDice(seed)
    fight, accepted = members(system, chance), 0
    for _ in range(120):
        before, legal = fight, legal_moves(fight, fight.named(chance.choice(fight.names)))
        if legal and chance.random() < 0.3:
            fight, told = engine.act(fight, chance.choice(legal), dice)
        else:
            try:
                action = chance.choice([any_action, any_new_action])(fight, chance)
                fight, told = engine.act(fight, action, dice)
            except Refusal:
                continue
        while True:
            assert inconsistency(fight) is None
            assert patch.apply(patch.between(fight, before), fight) == before
            narrate(told, Voice(fight, for_gm=True))
            fight = msgspec.json.decode(msgspec.json.encode(fight), type=Fight)
            if not fight.question:
                break
            fight, told = engine.answer(fight, Answer(chance.choice(fight.question.choices)), dice)
        names = fight.names + [it.name for it in fight.hidden.values()]
        assert len(set(names)) == len(names)
        for it in fight.fighters.values():
            assert it.stance is None or fight.system_of(it) == "stagger"
            assert it.status != "helpless" or it.staggered
            assert it.status != "up" or it.hp or fight.system_of(it) != "hp"
            assert it.status == "up" or not it.engaged
        accepted += 1
    assert accepted > 30
    it = simulation.simulate(members(system, chance), fights=3)
    assert it.wins.total() + it.draws + it.stalemates == 3

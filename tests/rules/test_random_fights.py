"""Seeded random fights in every system, under random house rules."""

import random
from typing import get_args

import msgspec
import pytest

from bot.dice import SeededDice
from bot.odds import simulation
from bot.refusal import Refusal
from bot.rules import actions as do
from bot.rules import engine, events, patch
from bot.rules.fight import Answer, Fight
from bot.rules.house_rules import VALUES
from bot.rules.questions import KINDS
from bot.rules.sheets.weapons import KNOWN_WEAPONS
from bot.rules.systems import SYSTEMS
from bot.ui.fight.questions import WORDS
from bot.ui.narration import Voice, narrate
from bot.ui.narration.voice import SENTENCES
from tests.arena import Arena

AREAS = ["field", "field", "gate"]


def members(system, chance):
    arena = Arena(system, **{rule: chance.choice(values) for rule, values in VALUES.items()})
    for name in "ABCDEFG":
        masters = [f.name for f in arena.fight.fighters.values() if not f.master]
        enlist = arena.pc if name in "AB" else arena.npc
        enlist(
            name,
            master=chance.choice(masters) if name in "EFG" and chance.random() < 0.7 else None,
            arts=chance.choice([0, 0, 1, 3, 4, 5, 5]),
            weapon=chance.choice(list(KNOWN_WEAPONS)),
            hp=chance.randint(1, 15),
            shield=chance.random() < 0.5,
            armor=chance.choice(["none", "light", "heavy", "trollskin"]),
            resilience=chance.randint(0, 2),
            wounds=chance.randint(1, 3),
        )
    return arena.fight


def any_action(fight, chance):
    one, other, third = (chance.choice(fight.names) for _ in range(3))
    kind, rule = chance.choice(list(KINDS)), chance.choice(list(VALUES))
    fallen = [f.name for f in fight.fighters.values() if f.status == "helpless"] or [other]
    return chance.choice(
        [
            *[do.Attack([one], other, position=chance.random() < 0.2)] * 12,
            *[do.Attack([one, third], other), do.Next(), do.Heal([one]), do.Breath(one)] * 2,
            do.Hit([one, other], damage="2d4", kind=chance.choice(get_args(do.Kind))),
            do.Hit([one], by=other),
            do.Heal([one], "1d4"),
            do.Aid(one, fallen[0]),
            do.Execute(one, fallen[0]),
            do.Move([one], chance.choice(AREAS)),
            do.Engage(one, other),
            do.Disengage(one),
            do.Hold(one),
            do.Equip(one, chance.choice(list(fight.named(one).sheet.arsenal))),
            do.Repair(one),
            do.SetCondition(one, "dazed", chance.choice([None, 1, 2])),
            do.SetPolicy([one], {kind: chance.choice(["ask", *KINDS[kind].standing])}),
            do.SetRules({rule: chance.choice(VALUES[rule])}),
            do.Edit(
                [one], {"weapon": chance.choice(list(KNOWN_WEAPONS))}, area=chance.choice(AREAS)
            ),
            do.Edit([one], master=chance.choice([other, ""])),
            do.Remove([one]) if len(fight.names) > 5 else do.Next(),
        ]
    )


def saved(fight):
    return msgspec.json.encode(fight)


def check_state(fight):
    assert msgspec.json.decode(saved(fight), type=Fight) == fight
    for fighter in fight.fighters.values():
        assert 0 <= fighter.hp <= fighter.sheet.hp
        assert min(fighter.wounds, fighter.shield_dice, fighter.armor_dice) >= 0
        assert fighter.status == "up" or not fighter.engaged
        assert all(fighter.id in fight.fighters[other].engaged for other in fighter.engaged)
        assert fighter.sheet.weapon not in fighter.dropped + fighter.harm.weapons
        if master := fight.fighters.get(fighter.master):
            assert (master.side, master.master) == (fighter.side, None)


def check_damage(before, after, told):
    """Each blow is shared out exactly, and whatever a master takes is the last of it."""
    blows = []
    for event in told:
        if isinstance(event, events.DamageRolled):
            blows.append([event.damage])
        elif isinstance(event, events.Blocked):
            blows[-1][0] = event.left
        elif isinstance(event, events.Damaged):
            blows[-1].append(event)
    for damage, *shares in blows:
        taken = sum(share.amount for share in shares)
        assert taken == damage or (taken < damage and shares[-1].left == 0)
        for share in shares[:-1]:
            assert after.named(share.name).master
            assert share.left == 0
        if taken < damage and len(shares) > 1:
            assert not after.named(shares[-1].name).master
    lost = sum(f.hp - after.fighters[f.id].hp for f in before.fighters.values())
    assert lost == sum(share.amount for _, *shares in blows for share in shares)


def check_breakage(before, after):
    for was in before.fighters.values():
        now = after.fighters[was.id]
        if now.armor_dice < was.armor_dice:
            assert not now.shield_dice
        if now.resilience_dice < was.resilience_dice:
            assert (now.shield_dice, now.armor_dice) == (0, 0)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(20))
def test_a_random_fight_keeps_every_promise(system, seed):
    chance, dice = random.Random(seed), SeededDice(seed)
    fight, accepted = members(system, chance), 0
    for _ in range(150):
        before, untouched, action = fight, saved(fight), any_action(fight, chance)
        try:
            fight, told = engine.act(fight, action, dice)
        except Refusal:
            continue
        finally:
            assert saved(before) == untouched
        for _ in range(60):
            check_state(fight)
            assert patch.apply(patch.between(fight, before), fight) == before
            if not fight.question:
                break
            assert len(fight.question.choices) > 1
            fight = msgspec.json.decode(saved(fight), type=Fight)
            ways = [engine.answer(fight, Answer(it), dice) for it in fight.question.choices]
            fight, more = chance.choice(ways)
            told += more
        assert not fight.question
        assert narrate(told, Voice(fight))
        accepted += 1
        if isinstance(action, do.Attack | do.Hit | do.Move | do.Disengage):
            check_breakage(before, fight)
            if system == "hp":
                check_damage(before, fight, told)
    assert accepted > 20


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_random_fight_can_be_simulated_from_where_it_stands(system):
    for seed in range(12):
        chance, dice = random.Random(seed), SeededDice(seed)
        fight = members(system, chance)
        while not fight.question and chance.random() < 0.9:
            try:
                fight, _ = engine.act(fight, any_action(fight, chance), dice)
            except Refusal:
                continue
        if len(fight.sides_up) > 1 and any(
            f.owner and f.status == "up" for f in fight.fighters.values()
        ):
            it = simulation.simulate(
                fight, ("attack", "careful", "smart", "auto")[seed % 4], fights=3
            )
            assert it.wins.total() + it.draws + it.stalemates == 3


def test_every_kind_of_event_has_a_sentence():
    assert set(events.Event.__subclasses__()) == set(SENTENCES)


def test_every_answer_has_words():
    assert {name: set(it.buttons) for name, it in WORDS.items()} == {
        name: set(it.standing) for name, it in KINDS.items()
    }

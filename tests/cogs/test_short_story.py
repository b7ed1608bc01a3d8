"""A shortened reply keeps the main event, and tells causes before their effects."""

from bot.rules import events as e
from bot.ui.kit.text import plain
from bot.ui.narration import Voice
from bot.ui.narration.short_story import summarise
from bot.ui.narration.voice import SENTENCES


def in_order(text, *parts):
    places = [plain(text).index(part) for part in parts]
    return places == sorted(places)


def hit(name):
    return [e.Struck(name), e.Damaged(name, 1, 8, 9)]


async def test_iron_rain_is_told_before_its_shards(table):
    engage = "\n".join(f"gm: /engage by:Thug {n} target:King" for n in range(1, 5))
    reply = await table.play(f"""
        gm: /fight start system:hp
        ann: /join name:King arts:5 hp:20
        gm: /fight add name:Thug count:4 hp:9
        {engage}
        dice 19 2 3 18 2 3 18
        ann: /attack target:Thug 3 sunder:weapon
    """)
    assert in_order(reply.text, "King attacks Thug 3", "shatters Thug 3's sword", "Thug 1, 3: hurt")


async def test_broken_armor_is_not_called_unharmed(table):
    await table.play("""
        gm: /fight start system:armor
        gm: /fight add name:Troll count:5 armor:heavy
        dice 6 6 6 6 6 6 6 6 6 6
        gm: /hit target:Troll damage:2
        says A hit on Troll 1–5
        says Troll 1–5: armor breaks
        never unharmed
    """)


def test_a_new_kind_of_event_is_told_in_a_crowd(monkeypatch):
    class Melted:
        name = "Orc 3"

    monkeypatch.setitem(SENTENCES, Melted, (" ", lambda event, voice: "Orc 3 melts."))
    events = [event for n in (1, 2, 3) for event in hit(f"Orc {n}")]
    events += [Melted(), *hit("Orc 4"), *hit("Orc 5")]
    assert in_order(summarise(events, Voice(), []), "Orc 1–2, 4–5: hurt", "Orc 3 melts")


def test_what_a_fall_sets_off_is_told_after_it():
    events = [*hit("Ann"), *hit("Orc 1"), *hit("Orc 2"), *hit("Orc 3"), *hit("Spore")]
    events += [e.Fell("Spore"), e.Invoked("Spore", "Burst", ["Ann"]), *hit("Ann"), e.Fell("Ann")]
    assert in_order(summarise(events, Voice(), ["Ann"]), "Spore is out", "Burst", "Ann is out")


def test_a_condition_ends_after_it_was_given_even_if_turns_are_told_as_one():
    events = [e.TurnBegan("foes"), *hit("Ann"), e.ConditionSet("Ann", "dazed")]
    events += [e.TurnBegan("party"), e.ConditionSet("Ann", "dazed", removed=True)]
    events += [e.TurnBegan("foes")]
    assert in_order(summarise(events, Voice(), ["Ann"]), "now dazed", "no longer dazed")


async def test_immunity_in_a_crowd_is_told_once_and_is_vague_under_secrets(table):
    await table.play("""
        gm: /fight start system:hp
        ann: /join name:Ada
        gm: /fight add name:Bones count:6 stats:immune undead
        gm: /fight add name:Orc count:2
        gm: /ability save name:Nap condition:asleep targets:all
        gm: /ability give target:Ada name:Nap
        ann: /use ability:Nap target:foes
        says Ada uses Nap
        says Bones 1–6: immune
        says now asleep
        gm: /fight rules secrets:on
        ann: /use ability:Nap target:Bones
        says Bones 1–6: no effect
        never immune
    """)

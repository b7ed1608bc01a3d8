"""Discord's limits. simcord itself refuses a message or a component that is past them."""

import random

import pytest

from bot.practice.posts import controls
from bot.ui.kit.refusals import APOLOGY
from bot.ui.kit.text import escape, plain

AWKWARD = [
    "@everyone **x**",
    "[a](https://example.com)",
    "<@161185293922279639>",
    "`a` ~~b~~ ||c|| \\",
    "# __d__ :fire:",
]


def characters(node):
    own = len(node["name"]) + len(node.get("description") or str(node.get("value", "")))
    return own + sum(map(characters, [*node.get("options", ()), *(node.get("choices") or ())]))


def walk(node):
    yield node
    for child in node.get("options", ()):
        yield from walk(child)


async def test_the_command_tree(table):
    tree = table.bot.tree
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    assert 20 < len(commands) <= 100
    assert {it["name"] for it in commands if 1 in it["integration_types"]} == {
        "roll",
        "check",
        "odds",
        "rules",
    }
    assert max(map(characters, commands)) <= 8000
    slash_commands = [command for command in commands if command["type"] == 1]
    for node in (node for command in slash_commands for node in walk(command)):
        assert len(node["name"]) <= 32
        assert 3 < len(node["description"]) <= 100, node["name"]
        assert not node["description"].endswith("…"), node["name"]
        options, choices = node.get("options", []), node.get("choices") or []
        assert max(len(options), len(choices)) <= 25
        assert all(len(choice["name"]) <= 100 for choice in choices)
        required = [bool(option.get("required")) for option in options]
        assert required == sorted(required, reverse=True)
        if (
            node["name"] in ("target", "by", "fighter", "weapon", "area", "master")
            and node["type"] == 3
        ):
            assert node["autocomplete"]


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_two_hundred_fighters_with_the_longest_names(table, system):
    long = "*" * 36
    await table.play(f"gm: /fight start system:{system} title:{'_' * 200}")
    await table.play(f"ann: /join name:{long}hero hp:9999 wounds:99 side:{long} area:{long}")
    for group, count in zip("abcd", (50, 50, 50, 49), strict=True):
        options = f"count:{count} weapon:{long} area:{long} side:{long}{group} resilience:10"
        await table.play(f"gm: /fight add name:{long}{group} {options}")
    assert len(table.trackers[-1].embeds[0]["fields"]) == 5
    for number in range(10):
        await table.play(f"ann: /condition target:{long}hero name:{long}{number}")
    for number in range(1, 50, 2):
        await table.play(f"gm: /hold by:{long}a {number}")
    await table.play(f"""
        gm: /policy fighter:{long}b cost:other critical:wound
        gm: /attack by:{long}b target:{long}hero bonus:-5
        gm: /undo
        ann: click Attack
        gm: click Attack
        ann: click Page 2
        says page 2 of
        ann: /fight log
    """)
    for name, spec in table.server.commands().items():
        for option in (it["name"] for it in spec.get("options", ()) if it.get("autocomplete")):
            _, choices = await table.suggest(f"gm: /{name} {option}:")
            assert len(choices) <= 25
            assert all(0 < len(it["name"]) <= 100 and len(it["value"]) <= 100 for it in choices)
    await table.play("gm: /fight end")


@pytest.mark.parametrize("name", AWKWARD)
async def test_users_text_shows_as_typed_and_pings_no_one(table, name):
    await table.play(f"""
        gm: /fight start system:hp title:{name}
        bob: /join name:{name} side:{name} weapon:{name} area:{name}
        says {name} joins {name}
        bob: /condition target:{name} name:{name}
        refused bob: /join name:{name}
        bob: /fight log
        gm: /fight end
    """)
    assert plain(escape(name)) == name
    for message in table.server.messages(table.channel):
        assert not (message.ping_user_ids or message.mention_everyone)
        embeds = [(e.get("description"), *e.get("fields", ())) for e in message.embeds]
        assert name not in f"{message.content} {embeds}".replace("\\\\", "\\")


@pytest.mark.parametrize("system", ["stagger", "hp", "armor"])
async def test_random_typing_and_clicking_never_meets_a_bug(table, system):
    chance = random.Random(system)
    await table.play(f"gm: /fight start system:{system}\nann: /join name:Ash arts:5 hp:30")
    await table.play("gm: /fight add name:Orc count:3 arts:4\ngm: /fight add name:Imp master:Ash")
    rare = ("odds", "data", "fight end", "fight remove", "bestiary import", "character import")
    commands = [it for it in table.server.commands().items() if not it[0].startswith(rare)]
    commands += [it for it in commands if it[0] in ("attack", "hit", "next", "move", "undo")] * 5
    words = ["Ash", "Orc", "Orc 1", "Orc 2", "Imp"] * 4 + [
        "1d6",
        "3",
        "sword",
        "gate",
        "1/0",
        ",",
        *AWKWARD,
    ]
    for _ in range(250):
        name, spec = chance.choice(commands)
        line = f"/{name}"
        for option in spec.get("options", ()):
            if option.get("required") or chance.random() < (0.6 if option["name"] == "by" else 0.1):
                values = {4: [-1, 0, 1, 2, 5, 10**15], 5: [True, False], 6: ["ann", "bob"]}
                choices = [it["value"] for it in option.get("choices") or ()]
                value = chance.choice(choices or values.get(option["type"], words))
                line += f" {option['name']}:{value}"
        recent = [it for m in table.server.messages(table.channel)[-6:] for it in controls(m)]
        repeats = False
        if recent and chance.random() < 0.3:
            control = chance.choice(recent)
            line = f"click {chance.choice(control.get('options', [control]))['label']}"
            # Choosing the attacker who is already chosen shows the same picker.
            repeats = any(
                it["custom_id"].startswith("sb:aim:") and "options" in it for it in recent
            )
        before = await table.fight()
        result = await table.send(f"{chance.choice(['gm', 'gm', 'ann'])}: {line}")
        assert APOLOGY not in result.text, line
        assert result.text or repeats, line
        assert result.ok or result.fight == before, line

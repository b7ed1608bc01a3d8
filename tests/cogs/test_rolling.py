async def test_roll_again_names_who_pressed_it_without_a_ping(table):
    await table.play("ann: /roll dice:1d6\nnever rolls again")
    again = await table.play("bob: click Roll again\nsays bob rolls again")
    assert not again.messages[0].pings


async def test_damage_of_two_kinds_is_rolled_whole(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight add name:Ogre hp:30
        dice 4 6 6
        gm: /hit target:Ogre damage:1d8 slashing + 2d6 fire
        expect Ogre: hp=14
    """)

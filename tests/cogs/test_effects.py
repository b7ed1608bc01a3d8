"""The commands for conditions, saves, ambushes and many fighters: who may, and what is read."""

FIGHT = """
    gm: /fight start system:hp
    ann: /join name:Brother Ox hp:20
    bob: /join name:Nat class:cleric
    gm: /fight add name:Orc count:3 hp:9
"""


async def test_a_players_mark_on_a_foe_is_a_plain_label(table):
    await table.play(f"""{FIGHT}
        ann: /condition target:Orc 1 name:stunned
        says plain label
        refused ann: /condition target:Orc 1 name:bleeding damage:1d6
        gm: /condition target:Orc 2 name:stunned
        refused ann: /condition target:Orc 2 name:stunned remove:true
        refused ann: /condition target:Orc 2 name:stunned
        refused cat: /condition target:Orc 3 name:silly
        dice 2 2
        gm: /attack by:Orc target:Ox
        expect Orc 1: acted=true
        expect Orc 2: acted=false
        bob: /condition target:Orc 1 name:stunned remove:true
        expect Orc 1: conditions=
    """)


async def test_rounds_say_exactly_when_they_end(table):
    await table.play(f"""{FIGHT}
        gm: /next rolls:6 1
        gm: /condition target:Orc 1, Nat name:dazed rounds:2
        says Nat is now dazed for 2 rounds, until their turn begins in round 3
        says Orc 1 is now dazed for 2 rounds, until their turn begins in round 2
    """)


async def test_a_save_is_rolled_for_each_whom_the_caller_runs(table):
    await table.play(f"""{FIGHT}
        bob: /save target:party vs:poison bonus:1 rolls:10
        says Nat saves vs. death
        never Ox saves
        refused bob: /save target:Orc
        gm: /save target:Orc 1-2 rolls:16 15
        says Orc 2 fails to save vs. breath
    """)


async def test_a_pc_is_called_by_a_word_or_by_their_player(table):
    await table.play(f"""{FIGHT}
        gm: /hit target:ox damage:1
        gm: /hit target:ann damage:1
        gm: /hit target:@ann, bob damage:1
        expect Brother Ox: hp=17
        expect Nat: hp=5
        ann: /join name:Second
        refused gm: /hit target:@ann damage:1
    """)


async def test_the_active_character_is_meant_if_yet_to_act(table):
    await table.play(f"""{FIGHT}
        ann: /character create name:Mira
        ann: /join
        gm: /next rolls:6 1
        ann: /attack target:Orc 1 rolls:2
        expect Mira: acted=true
        ann: /done
        expect Brother Ox: acted=true
    """)


async def test_a_number_that_is_never_read_gets_a_hint(table):
    await table.play(f"{FIGHT}\ngm: /fight add name:Boss armor:heavy\nsays stats:system armor")
    await table.play("gm: /fight add name:Troll armor:heavy stats:system armor\nnever no use of")


async def test_the_practice_table_takes_true_for_on(table):
    assert (await table.play("gm: /fight start system:hp secrets:true")).fight["rules"][
        "secrets"
    ] == "on"


async def test_hit_points_and_counts_are_rolled(table):
    await table.play("""
        gm: /fight start system:hp
        gm: /fight rules hitpoints:roll
        dice 2 1 2 8 8
        gm: /fight add name:Gnoll count:1d3 stats:AC 5, HD 2
        expect Gnoll 1: hp=3
        expect Gnoll 2: max_hp=16
        refused gm: /fight add name:Rat count:1d4-1
        refused gm: /fight add name:Rat count:many
    """)


async def test_no_gap_in_a_groups_numbers_gives_the_hidden_away(table):
    await table.play(f"""{FIGHT}
        gm: /fight add name:Orc count:2 hp:7 hidden:true area:cellar
        gm: /fight add name:Orc hp:5
        expect Orc 4: hp=5, hidden=false
        gm: /hit target:Orc damage:1
        expect Orc 6: hp=7, hidden=true
        gm: /fight edit fighter:Orc 6 hp:3
        gm: /fight reveal fighter:Orc 6
        says Orc 6 is now Orc 5
        expect Orc 5: hp=3, hidden=false
        gm: /undo
        expect Orc 6: hp=3, hidden=true
        gm: /fight add name:Spy hidden:true
        cat: /join name:Spy
        expect Spy 1: hidden=true
    """)


async def test_a_kept_face_that_does_not_fit_never_blocks_the_answer(table):
    await table.play(f"""{FIGHT}
        ann: /fight edit fighter:Ox arts:5
        ann: /attack target:Orc 1 rolls:15 19
        dice 2
        ann: /answer choice:damage
        says Spare faces, not used: 19
        expect Orc 1: hp=7
    """)


async def test_a_players_faces_never_reach_a_turn_that_plays_itself(table):
    await table.play("""
        gm: /fight start system:hp pace:solo
        ann: /join name:Ada
        gm: /fight add name:Orc
        gm: /next rolls:6 1
        dice 15 3 6 1
        ann: /attack target:Orc rolls:2 1 1 1
        expect Ada: hp=5
        refused ann: /undo
        gm: /undo
        expect Ada: hp=8
        dice 15 1 6 1
        gm: /next
        expect Ada: hp=7
    """)


async def test_an_empty_seat_can_be_taken_while_a_question_waits_for_the_gm(table):
    await table.play(f"""{FIGHT}
        refused bob: /fight gm member:bob
        ann: /engage target:Orc 1
        ann: /disengage
        gm: /data delete
        gm: click Delete
        refused cat: /fight gm member:cat
        bob: /fight gm member:bob
        bob: /answer choice:no
        bob: /fight end
    """)


async def test_an_ability_is_given_to_a_hidden_fighter_and_not_to_its_bestiary_entry(table):
    await table.play(f"""{FIGHT}
        gm: /bestiary save name:Spy
        gm: /fight add name:Spy hidden:true
        gm: /ability give target:Spy name:Shield Arm
        expect Spy: abilities=Shield Arm, hidden=true
        gm: /ability give target:Spy name:Shield remove:true
        expect Spy: abilities=
    """)


async def test_an_edit_that_lessens_saved_harm_says_so(table):
    await table.play("""
        ann: /character create name:Mira hp:10 armor:heavy
        gm: /fight start system:armor
        ann: /join
        gm: /hit target:Mira damage:1 rolls:6 6
        ann: /fight edit fighter:Mira ac:14
        never heals or mends
        ann: /fight edit fighter:Mira armor:heavy
        says heals or mends
        ann: /undo
        gm: /fight end
        ann: /character edit hp:11
        never harm is gone
        ann: /character edit armor:light
        says harm is gone
    """)


async def test_turns_that_play_themselves_are_told_as_one_by_target(table):
    await table.play("""
        gm: /fight start system:hp pace:solo
        gm: /fight rules initiative:fighter
        ann: /join name:Ada hp:30
        gm: /fight add name:Bear stats:HD 4, Att 2 x claw (1d3), 1 x bite (1d6)
        gm: /fight add name:Orc count:2
        dice 1 6 5 4 2 15 3 15 6 2 2
        gm: /next
        says Ada is missed by Orc 1–2.
        says Hit 2 times by Bear. Ada takes 9
    """)
    assert table.last.text.count("🎯") == 1


async def test_auto_with_nobody_left_to_play_is_refused(table):
    await table.play(f"""{FIGHT}
        gm: /fight add name:Guide side:party
        gm: /next rolls:6 1
        gm: /auto
        refused gm: /auto
        says waiting for Brother Ox and Nat
    """)

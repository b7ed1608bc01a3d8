"""Takes a member's id and personal text out of the fights, parties and sheets of other people.

Copies of a text are cleaned before its original. So after a crash, a second try still finds the
original and knows what to look for.
"""

from bot.services.privacy import personal_text
from bot.services.privacy.personal_fields import WRITTEN, parsed
from bot.services.privacy.personal_text import Eraser, Traces, Words
from bot.storage.database import Connection, Database
from bot.storage.queries import lasting_sheets, parties, retention

_ENTRIES_AT_ONCE = 100


async def traces_in(connection: Connection, fight_id: int, user_id: int) -> Traces:
    traces = Traces(user_id)
    async for rows in retention.with_keys(connection, fight_id, personal_text.KEYS_TO_READ):
        for row in rows:
            traces.read_entry(row["body"], row["user_id"])
    _, state = await retention.state_of(connection, fight_id) or (0, "")
    traces.read_state(state)
    return traces


async def take_out_everywhere(database: Database, user_id: int) -> None:
    words, traces = Words(), dict[int, Traces]()
    async with database.read() as connection:
        named = await retention.fights_naming(connection, user_id)
        async for rows in retention.of_member(connection, user_id)["sheets"]:
            words.own.update(*(personal_text.words_in(parsed(row["body"])) for row in rows))
    for fight_id in named:
        async with database.read() as connection:
            traces[fight_id] = await traces_in(connection, fight_id, user_id)
        words.add(traces[fight_id].words)
    channels: dict[int, int] = {}
    for fight_id, channel_id in named.items():
        channels |= await _take_out_of_sheets(database, fight_id, channel_id, traces[fight_id])
    # A party's text is copied into its fights, so parties come last.
    channels = {key: channel for key, channel in channels.items() if key not in named} | named
    for fight_id in sorted(channels, key=lambda key: parties.is_party(channels[key])):
        eraser = Eraser(user_id, words, traces.get(fight_id, Traces(user_id)).fighter_ids)
        if parties.is_party(channels[fight_id]):
            # A party is chosen by its name, so it must have one.
            eraser.title = f"Party {fight_id}"
        await _take_out_of_fight(database, fight_id, channels[fight_id], eraser)


async def _take_out_of_sheets(
    database: Database, fight_id: int, channel_id: int, traces: Traces
) -> dict[int, int]:
    """Clean the saved sheets on which the member wrote through this fight or party.

    Those sheets and a party's title also go into fights in which the member had no part. Return
    such fights with their channels.
    """
    on_sheets = dict(traces.gifts)
    spread = set[personal_text.Word]().union(*on_sheets.values())
    if parties.is_party(channel_id):
        everything = traces.words.own | traces.words.written
        spread |= everything
        async with database.read() as connection:
            on_sheets |= dict.fromkeys(await retention.hirelings(connection, fight_id), everything)
    if not (texts := sorted({text for key, text in spread if key in WRITTEN})):
        return {}
    async with database.write(channel_id) as connection:
        rows = await lasting_sheets.by_ids(connection, on_sheets, "wait")
        for row in rows.values():
            row.body = Eraser(traces.user_id, Words(written=on_sheets[row.id])).cleaned(row.body)
        await lasting_sheets.save_bodies(connection, rows.values())
    async with database.read() as connection:
        return await retention.neighbours_holding(connection, fight_id, texts)


async def _take_out_of_fight(
    database: Database, fight_id: int, channel_id: int, eraser: Eraser
) -> None:
    """Clean one fight or party. Its history is cleaned from newest to oldest.

    Play can go on meanwhile, and an undo can bring the text back into the state. So the state is
    cleaned again at the end, together with any new entries. Only then does it lose the member's id.
    """
    async with database.write(channel_id) as connection:
        version = await _take_out_of_state(connection, fight_id, eraser, and_id=False)
    for last in range(version, 0, -_ENTRIES_AT_ONCE):
        async with database.write(channel_id) as connection:
            numbers = range(last + 1 - _ENTRIES_AT_ONCE, last + 1)
            await _take_out_of_history(connection, fight_id, numbers, eraser)
    async with database.write(channel_id) as connection:
        newest = await _take_out_of_state(connection, fight_id, eraser, and_id=True)
        await _take_out_of_history(connection, fight_id, range(version + 1, newest + 1), eraser)


async def _take_out_of_state(
    connection: Connection, fight_id: int, eraser: Eraser, *, and_id: bool
) -> int:
    """Clean the stored state. Return the fight's version, or 0 if the fight no longer exists."""
    version, state = await retention.state_of(connection, fight_id) or (0, "")
    clean = eraser.cleaned(state)
    clean = clean.replace(str(eraser.user_id), "0") if and_id else clean
    if clean != state:
        await retention.rewrite_state(connection, fight_id, clean)
    return version


async def _take_out_of_history(
    connection: Connection, fight_id: int, numbers: range, eraser: Eraser
) -> None:
    async for rows in retention.with_keys(
        connection, fight_id, personal_text.KEYS, numbers=numbers
    ):
        for row in rows:
            if (body := eraser.cleaned(row["body"], row["user_id"])) != row["body"]:
                await retention.rewrite_entry(connection, fight_id, row["number"], body)
    await retention.anonymise(connection, fight_id, numbers, eraser.user_id)

"""Works out when the next reminder or timeout of a slow fight is due."""

from bot.services.formats.documents import Record, Watch

MOST_TIMEOUTS = 3
HOUR = 3600


def update(record: Record, now: int, *, by_member: bool) -> int | None:
    """Update `record.watch` after a change, and return the time of the next deadline, if any."""
    fight, watch = record.fight, record.watch
    rules = fight.rules
    waits = fight.question or (fight.round and len(fight.sides_up) > 1 and not fight.ended)
    if not waits or not (rules.remind or rules.timeout):
        record.watch = None
        return None
    serial = fight.pending.serial if fight.pending else 0
    on = f"{fight.moment}/{serial}/{rules.remind}/{rules.timeout}"
    timeouts = 0 if by_member or not watch else watch.timeouts
    if not watch or watch.on != on or (by_member and paused(record)):
        watch = Watch(on, now)
    record.watch, watch.timeouts = watch, timeouts
    if paused(record):
        return None
    delays = filter(None, (0 if watch.reminded else rules.remind, rules.timeout))
    return min((watch.since + hours * HOUR for hours in delays), default=None)


def paused(record: Record) -> bool:
    return record.watch is not None and record.watch.timeouts >= MOST_TIMEOUTS

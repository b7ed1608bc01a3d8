"""Stand-ins for what a button must find unchanged, short enough for its address."""

from hashlib import blake2s

from bot.rules.fight import freeze


def fingerprint(*things: object) -> str:
    return blake2s(freeze(things), digest_size=6).hexdigest()

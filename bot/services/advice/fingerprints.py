"""Make short hashes, with which a button can check that something has not changed."""

from hashlib import blake2s

from bot.rules.fight import freeze


def fingerprint(*things: object) -> str:
    return blake2s(freeze(things), digest_size=6).hexdigest()

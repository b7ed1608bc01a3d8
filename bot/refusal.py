"""The one kind of error that users are meant to see."""


class Refusal(Exception):
    """Bad input or an illegal action. Nothing has changed.

    The message is plain text that names the cause and the way forward. It may quote what the user
    typed, so whoever shows it escapes all of it.
    """

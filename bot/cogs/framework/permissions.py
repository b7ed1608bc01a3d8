"""What Discord lets a member, and the bot, do in the channel of an interaction."""

import discord


def member_lacks(interaction: discord.Interaction) -> list[str]:
    """Name the permissions that the member would need to type a command here.

    Discord checks them for a command, but lets anyone who can read a message press its buttons.
    """
    if not interaction.guild_id or not interaction.message:
        return []
    granted = interaction.permissions
    needed = _to_send(interaction, granted)
    needed["Use Application Commands"] = granted.use_application_commands
    return [name for name, held in needed.items() if not held]


def bot_lacks(interaction: discord.Interaction) -> list[str]:
    """Name the permissions that the bot would need to post a message of its own here."""
    if not interaction.guild_id:
        return []
    granted = interaction.app_permissions
    needed = {"View Channel": granted.view_channel, "Embed Links": granted.embed_links}
    if isinstance(interaction.channel, discord.VoiceChannel | discord.StageChannel):
        needed["Connect"] = granted.connect
    return [name for name, held in (needed | _to_send(interaction, granted)).items() if not held]


def is_user_install(interaction: discord.Interaction) -> bool:
    """Say whether only the member has the bot, so that it can do nothing here but answer."""
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def _to_send(interaction: discord.Interaction, granted: discord.Permissions) -> dict[str, bool]:
    if isinstance(interaction.channel, discord.Thread):
        return {"Send Messages in Threads": granted.send_messages_in_threads}
    return {"Send Messages": granted.send_messages}

"""The link that makes the bot a member of a server."""

import discord

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


def add_app_leaves_the_bot_out(application: discord.AppInfo) -> bool:
    """Say whether the Add App link installs only the commands, as it does for a new application."""
    config = application.guild_integration_config
    default = (config and config.oauth2_install_params) or application.install_params
    return bool(default and "bot" not in default.scopes)


def invite_link(application_id: int | None) -> str:
    return discord.utils.oauth_url(application_id or 0, permissions=PERMISSIONS)

"""Start-up code: settings, the Discord client, and its upkeep."""

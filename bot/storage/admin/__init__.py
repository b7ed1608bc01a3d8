"""The host's tasks: migrations, backups and moving a database."""

"""Use cases. Each is one transaction: load, authorise, apply, save."""

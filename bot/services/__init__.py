"""The use cases. Each one loads, checks permissions, applies rules and saves in one transaction."""

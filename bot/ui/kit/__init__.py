"""The parts that every message is built from."""

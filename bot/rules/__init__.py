"""The game, as pure functions of a fight, an action and dice."""

"""Attack rolls, and the way of a blow."""

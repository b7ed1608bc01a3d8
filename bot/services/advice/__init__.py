"""Find the fight that odds are asked about, and carry out the advice when its button is clicked."""

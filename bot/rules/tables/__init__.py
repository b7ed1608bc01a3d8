"""Random tables: their rows, their dice and the marks inside a row."""

"""How a command or a click is declared, received and answered."""

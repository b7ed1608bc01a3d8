"""Choosing moves, for NPCs, simulations, advice and the pickers.

`moves` finds whom a fighter can reach, `weighing` estimates what each move is worth, and `legal`
lists them all. `choosing` and `smart` pick a move and play it. `plans` gives each fighter a tactic
in a simulation.

No rule is written here. Every move calls the same functions as a typed command. Tactics are part of
the rules because `/auto` is an action, which the engine may have to run again after a question.
"""

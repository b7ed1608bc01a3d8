"""One mind for NPCs, simulations, advice and the pickers.

`moves` says what a fighter may do, and `worth` and `weighing` roughly what each thing is worth.
`choosing` and `smart` pick and play, and `plans` says who plays by which in a simulation. Questions
are answered by `questions.sensible`. No rule is written here: every move goes to the same functions
as a typed command. It is part of the rules because `/auto` is an action, which the engine must be
able to run again after a question.
"""

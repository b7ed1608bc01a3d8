"""Conditions, saves, and abilities, the five Arts among them.

They hook into named moments of a blow and of a turn. Callers look at a sheet's `arts` and
`abilities` first, so that a fighter with neither pays nothing for them.
"""

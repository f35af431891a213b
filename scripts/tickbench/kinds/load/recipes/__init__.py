"""Loads as data: reading them, laying them out, building them and judging their proofs."""

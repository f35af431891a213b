"""Confines a program to its own folders and ports. docs/reference/sandbox.md has the guarantees."""

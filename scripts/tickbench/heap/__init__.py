"""Heap dumps: who holds the memory, what is wasted, and what grows."""

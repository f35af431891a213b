"""Choosing what is passed on. Nothing gets through unless harmless.yaml allows it."""

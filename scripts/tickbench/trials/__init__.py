"""Attempts at trials, their evidence, and the session that drives a server and its bots."""

"""Configuring, starting and talking to servers."""

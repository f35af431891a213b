"""Servers built from a source, with patches."""

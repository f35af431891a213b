"""The summary's sections, as data."""

"""Rendering only: sections as Markdown and HTML, charts as pictures, tables as CSV."""

"""From config files to a plan: every trial, and what names it."""

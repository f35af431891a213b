"""The arithmetic behind figures and verdicts."""

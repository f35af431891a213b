"""From stored evidence to figures, verdicts, tables and the next trials."""

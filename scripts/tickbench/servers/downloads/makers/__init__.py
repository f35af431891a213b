"""One module for each API: it turns a request into an artifact."""

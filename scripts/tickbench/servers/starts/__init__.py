"""How a server's folder is started. Its scripts are read, and never run."""

"""Finding, pinning and fetching servers, mods and plugins."""

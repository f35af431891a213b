"""Reading, merging and checking the YAML config."""

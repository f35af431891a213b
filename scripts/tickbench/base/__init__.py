"""What every layer uses: paths, errors, digests, words and the base of settings."""

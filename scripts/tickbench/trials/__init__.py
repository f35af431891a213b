"""Running attempts at trials, storing their evidence, and reducing it to figures."""

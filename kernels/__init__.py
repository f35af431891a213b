"""Mob kernels for one core, all cores and the GPU. See docs/kernels.md."""

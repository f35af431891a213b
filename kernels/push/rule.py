"""The game's rule for pushing.

Two mobs touch when |dx| and |dz| are under WIDTH and |dy| is under HEIGHT. With
d = max(|dx|, |dz|) at least NEAREST, each changes the other's velocity by
STRENGTH * min(1, 1 / sqrt(d)) * (dx, dz) / sqrt(d), where (dx, dz) points at the neighbour.
As d < WIDTH < 1 the minimum is always 1, and the tuned kernels leave it out.
"""

WIDTH = 0.6
HEIGHT = 1.95
NEAREST = 0.01
STRENGTH = -2 * 0.05  # The game visits each pair from both sides.

"""Where a bot is, and how it walks: a player's physics, with every block but air a full cube."""

import math
from collections.abc import Callable
from math import ceil, floor

from tickbench.bots.light.terrain import AIR

_X, _Y, _Z = range(3)
# The player's box around its feet, by axis.
_BELOW, _ABOVE = (0.3, 0.0, 0.3), (0.3, 1.8, 0.3)
_SLACK = 1e-7  # touching a block is not entering it
# The game's box is in single precision, and so a little wider than ours.
_WALL_GAP = 1e-4
# Blocks and ticks.
_GROUND_PUSH, _GROUND_DRAG, _AIR_PUSH, _AIR_DRAG = 0.098, 0.546, 0.0196, 0.91
_GRAVITY, _FALL_DRAG, _JUMP_SPEED, _LEAST_SPEED = 0.08, 0.98, 0.42, 0.003


class Body:
    def __init__(self, state_at: Callable[[int, int, int], int | None]) -> None:
        self.position = [0.0, 0.0, 0.0]
        self.yaw = 0.0
        """Its heading in radians: 0 faces north, and a quarter turn west."""
        self.is_on_ground = False
        self.is_hovering = True
        self._speed = [0.0, 0.0, 0.0]
        self._walks = self._jumps = False
        self._state_at = state_at

    def place(self, position: list[float]) -> None:
        self.position = position
        self._speed = [0.0, 0.0, 0.0]
        self.is_on_ground = False

    def steer(self, yaw: float, walk: bool, jump: bool) -> None:
        self.yaw, self._walks, self._jumps, self.is_hovering = yaw, walk, jump, False

    def tick(self) -> None:
        speed = self._speed
        push, drag = (_GROUND_PUSH, _GROUND_DRAG) if self.is_on_ground else (_AIR_PUSH, _AIR_DRAG)
        if self._walks:
            speed[_X] -= push * math.sin(self.yaw)
            speed[_Z] -= push * math.cos(self.yaw)
        if self._jumps and self.is_on_ground:
            speed[_Y] = _JUMP_SPEED
        is_falling = speed[_Y] < 0
        self.is_on_ground = self._slide(_Y) and is_falling
        speed[_Y] = (speed[_Y] - _GRAVITY) * _FALL_DRAG
        # In the game's order, so that the server's replay of the move ends in the same place.
        for axis in (_Z, _X) if abs(speed[_X]) < abs(speed[_Z]) else (_X, _Z):
            self._slide(axis)
            speed[axis] = speed[axis] * drag if abs(speed[axis]) > _LEAST_SPEED else 0.0

    def _slide(self, axis: int) -> bool:
        """Moves along one axis. True if a block, or a missing chunk, stopped it."""
        position, speed = self.position, self._speed[axis]
        before = position[axis]
        position[axis] = after = before + speed
        if speed > 0:
            edge, way = _ABOVE[axis], 1
            first, last = ceil(before + edge - _SLACK), ceil(after + edge - _SLACK)
        else:
            edge, way = _BELOW[axis], -1
            first, last = floor(before - edge + _SLACK) - 1, floor(after - edge + _SLACK) - 1
        if first == last:
            return False
        for layer in range(first, last, way):
            if self._is_blocked(axis, layer):
                gap = 0 if axis == _Y else _WALL_GAP
                position[axis] = layer - edge - gap if speed > 0 else layer + 1 + edge + gap
                self._speed[axis] = 0.0
                return True
        return False

    def _is_blocked(self, axis: int, layer: int) -> bool:
        x, _, z = self.position
        # On the ground this comes up in every tick, and the block underfoot settles it.
        if axis == _Y and self._state_at(floor(x), layer, floor(z)) != AIR:
            return True
        xs, ys, zs = ((layer,) if each == axis else self._cells(each) for each in range(3))
        return any(self._state_at(x, y, z) != AIR for x in xs for y in ys for z in zs)

    def _cells(self, axis: int) -> range:
        at = self.position[axis]
        return range(floor(at - _BELOW[axis] + _SLACK), ceil(at + _ABOVE[axis] - _SLACK))

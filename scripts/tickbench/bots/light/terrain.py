"""The chunks that a bot holds. Each stays as it was sent until one of its blocks is asked for."""

import functools
import weakref
from collections.abc import Sequence
from typing import NamedTuple

from tickbench.bots.light.frames import Packet
from tickbench.bots.light.wire import Block, Reader, signed

AIR = 0
Chunk = tuple[int, int]

_SECTIONS, _LOWEST_OF_THE_OVERWORLD = 24, -4
_FROM_ZERO_UP = ("minecraft:the_nether", "minecraft:the_end")
_MOST_REMEMBERED = 64
_BLOCKS, _MAX_BLOCK_PALETTE_BITS, _MIN_BLOCK_BITS = 4096, 8, 4
_BIOMES, _MAX_BIOME_PALETTE_BITS, _MIN_BIOME_BITS = 64, 3, 1
_FIRST_WITHOUT_ARRAY_LENGTHS, _FIRST_WITH_FLUID_COUNTS = 770, 775


class _Section(NamedTuple):
    bits: int
    palette: Sequence[int] | None
    words: bytes

    def state(self, index: int) -> int:
        value = 0
        if self.bits:
            word, slot = divmod(index, 64 // self.bits)
            value = int.from_bytes(self.words[8 * word : 8 * word + 8]) >> slot * self.bits
            value &= (1 << self.bits) - 1
        return value if self.palette is None else self.palette[value]


class _Column:
    """A chunk's blocks. They never change, so all bots that got the same bytes share them."""

    def __init__(self, packet: Packet, protocol: int) -> None:
        self._packet = packet
        self._protocol = protocol
        self._unread: Reader | None = None
        self._sections: list[_Section] = []

    def state(self, x: int, y: int, z: int) -> int:
        """A block's state. `y` counts from the bottom of the world."""
        wanted = y >> 4
        if not 0 <= wanted < _SECTIONS:
            return AIR
        reader = self._unread = self._unread or self._open()
        while wanted >= len(self._sections) and not reader.is_at_end:
            reader.take(4 if self._protocol >= _FIRST_WITH_FLUID_COUNTS else 2)
            blocks = self._read(reader, _BLOCKS, _MIN_BLOCK_BITS, _MAX_BLOCK_PALETTE_BITS)
            self._read(reader, _BIOMES, _MIN_BIOME_BITS, _MAX_BIOME_PALETTE_BITS)
            self._sections.append(blocks)
        if wanted >= len(self._sections):
            return AIR
        return self._sections[wanted].state((y & 15) << 8 | (z & 15) << 4 | x & 15)

    def _open(self) -> Reader:
        reader = self._packet.fields()
        reader.take(8)
        if self._protocol < _FIRST_WITHOUT_ARRAY_LENGTHS:
            reader.nbt()
        else:
            for _heightmap in range(reader.varint()):
                reader.varint()
                reader.take(8 * reader.varint())
        return Reader(reader.take(reader.varint()))

    def _read(self, reader: Reader, entries: int, min_bits: int, max_bits: int) -> _Section:
        bits = reader.take(1)[0]
        if bits > 32:
            raise ValueError(f"a chunk has {bits} bits to a block")
        palette = None
        if not bits:
            palette = [reader.varint()]
        elif bits <= max_bits:
            palette = [reader.varint() for _ in range(reader.varint())]
            bits = max(bits, min_bits)
        if self._protocol < _FIRST_WITHOUT_ARRAY_LENGTHS:
            words = reader.varint()
        else:
            words = bits and -(-entries // (64 // bits))
        return _Section(bits, palette, reader.take(8 * words))


_columns = weakref.WeakValueDictionary[bytes, _Column]()


class Terrain:
    def __init__(self, protocol: int) -> None:
        self.held: dict[Chunk, _Column] = {}
        self.ever_held: set[Chunk] = set()
        self.chunk_packets = 0
        self.chunk_bytes = 0
        self._protocol = protocol
        self._changes: dict[Chunk, dict[Block, int]] = {}
        self._bottom = 16 * _LOWEST_OF_THE_OVERWORLD
        self._dimension = "minecraft:overworld"
        self._remembered: dict[Block, int] = {}
        """The states that it last looked up."""

    def enter(self, dimension: str) -> None:
        if dimension != self._dimension:
            self.clear()
        self._dimension = dimension
        self._bottom = 0 if dimension in _FROM_ZERO_UP else 16 * _LOWEST_OF_THE_OVERWORLD

    def clear(self) -> None:
        for known in (self.held, self._changes, self._remembered):
            known.clear()

    def state(self, x: int, y: int, z: int) -> int | None:
        """A block's state, or None in a chunk that the bot does not hold."""
        if (state := self._remembered.get((x, y, z))) is not None:
            return state
        chunk = x >> 4, z >> 4
        if not (column := self.held.get(chunk)):
            return None
        if (state := self._changes.get(chunk, {}).get((x, y, z))) is None:
            state = column.state(x, y - self._bottom, z)
        if len(self._remembered) >= _MOST_REMEMBERED:
            self._remembered.clear()
        self._remembered[x, y, z] = state
        return state

    def add_chunk(self, packet: Packet) -> None:
        x, z = Reader(packet.head, packet.fields_at).unpack(">ii")
        self.held[x, z] = _columns.setdefault(packet.body, _Column(packet, self._protocol))
        self._changes.pop((x, z), None)
        self._remembered.clear()
        self.ever_held.add((x, z))
        self.chunk_packets += 1
        self.chunk_bytes += packet.size

    def forget_chunk(self, packet: Packet) -> None:
        z, x = packet.fields().unpack(">ii")
        self.held.pop((x, z), None)
        self._changes.pop((x, z), None)
        self._remembered.clear()

    def change_block(self, packet: Packet) -> None:
        self._change(*_one_change(packet))

    def change_blocks(self, packet: Packet) -> None:
        for change in _section_changes(packet):
            self._change(*change)

    def _change(self, chunk: Chunk, block: Block, state: int) -> None:
        if chunk in self.held:
            self._changes.setdefault(chunk, {})[block] = state
            self._remembered.pop(block, None)


# All bots of a group are sent the same, and a pen is thousands of blocks.
@functools.lru_cache(maxsize=2**16)
def _one_change(packet: Packet) -> tuple[Chunk, Block, int]:
    reader = packet.fields()
    x, _, z = block = reader.block()
    return (x >> 4, z >> 4), block, reader.varint()


@functools.lru_cache(maxsize=2**8)
def _section_changes(packet: Packet) -> list[tuple[Chunk, Block, int]]:
    reader, changes = packet.fields(), []
    (section,) = reader.unpack(">q")
    x, y, z = 16 * (section >> 42), 16 * signed(section, 20), 16 * signed(section >> 20, 22)
    chunk = x >> 4, z >> 4
    for _ in range(reader.varint()):
        entry = reader.varint(most_bytes=10)
        block = x + (entry >> 8 & 15), y + (entry & 15), z + (entry >> 4 & 15)
        changes.append((chunk, block, entry >> 12))
    return changes

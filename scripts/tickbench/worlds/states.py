"""Block states: from a palette entry's bytes to one spelling, and to a number."""

import functools
import io

import numpy as np

from tickbench.base.compiled import Bytes, Ints
from tickbench.worlds.regions import Damage
from tickbench.worlds.scan import COMPOUND, END, STRING, look_up_entries
from tickbench.worlds.shapes import name_of, shape_of

AIR = "minecraft:air"
SHAPE_BITS, NAME_BITS = 2, 13
"""A state's code holds its shape in the lowest bits, then its name's number, then its own."""

_Value = str | dict[str, "_Value"]


class States:
    """Numbers the states of the chunks that are compared with one another. Air has code 0."""

    def __init__(self) -> None:
        self.names: dict[str, int] = {}
        self.codes: dict[str, int] = {}
        self._keys = np.empty(0, np.uint64)
        self._known = np.empty(0, np.int64)
        self._code_of(AIR)

    def encode(self, data: Bytes, entries: Ints, count: int, codes: Ints) -> None:
        """Gives each palette entry its code. Only one that has not been seen before is parsed."""
        index = 0
        while True:
            index, key = look_up_entries(
                data, entries, index, count, self._keys, self._known, codes
            )
            if index == count:
                return
            tag, start, end = entries[index].tolist()
            code = self._code_of(read_state(tag, data[start:end].tobytes()))
            place = self._keys.searchsorted(np.uint64(key))
            self._keys = np.concatenate((self._keys[:place], [np.uint64(key)], self._keys[place:]))
            self._known = np.concatenate((self._known[:place], [code], self._known[place:]))

    def _code_of(self, state: str) -> int:
        number = self.names.setdefault(name_of(state), len(self.names))
        if number >> NAME_BITS:
            raise Damage(f"its region has more than {1 << NAME_BITS:,} different blocks")
        code = (len(self.codes) << NAME_BITS | number) << SHAPE_BITS | shape_of(state)
        return self.codes.setdefault(state, code)


@functools.lru_cache(maxsize=2**15)
def read_state(tag: int, entry: bytes) -> str:
    """A block state such as `minecraft:oak_log[axis=y]`, with its properties sorted."""
    value = _read_value(tag, io.BytesIO(entry), depth=0)
    fields = {"": value} if isinstance(value, str) else value
    for name_key, properties_key in (("Name", "Properties"), ("id", "properties"), ("", None)):
        name, properties = fields.get(name_key), fields.get(properties_key or "Properties", {})
        is_known = fields.keys() <= {name_key, properties_key}
        if is_known and name and isinstance(name, str) and isinstance(properties, dict):
            listed = ",".join(f"{key}={setting}" for key, setting in sorted(properties.items()))
            return ("" if ":" in name else "minecraft:") + name + (f"[{listed}]" if listed else "")
    raise Damage(f"a palette entry has an unknown shape: {value!r:.100}")


def _read_value(tag: int, source: io.BytesIO, depth: int) -> _Value:
    """Reads an NBT value whose lengths the scan has already checked."""
    if tag == STRING:
        return _read_string(source)
    if tag != COMPOUND or depth > 1:
        raise Damage(f"a palette entry has an unknown shape, with a tag of type {tag}")
    fields = {}
    while (inner := source.read(1)[0]) != END:
        key = _read_string(source)
        fields[key] = _read_value(inner, source, depth + 1)
    return fields


def _read_string(source: io.BytesIO) -> str:
    return source.read(int.from_bytes(source.read(2), "big")).decode(errors="backslashreplace")

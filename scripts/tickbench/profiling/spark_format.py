"""The fields of spark's files that tickbench reads, by their numbers."""

import functools
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# Each field is "number name type", with * for a repeated one. A map is a list of pairs.
# Frames stay bytes until they are reached, since protobuf refuses to nest deeper than 100.
_MESSAGES = {
    "File": "1 about About, 2 threads *Thread, 3 owners *Owner",
    "About": "3 interval int32, 5 choice Choice, 7 platform Platform, 8 server Server, "
    "9 system System, 12 ticks int32, 15 mode int32",
    "Choice": "3 longer_than_us int64, 4 ticks int32",
    "Platform": "2 name bytes, 3 version bytes, 4 minecraft bytes",
    "Server": "2 collectors *Collector, 4 tps Tps, 5 mspt Mspt, 7 players int64, 8 world World",
    "Collector": "1 name bytes, 2 pauses Pauses",
    "Pauses": "1 count int64, 2 mean_ms double",
    "Tps": "1 minute double",
    "Mspt": "1 minute Times",
    "Times": "2 max double, 4 median double, 5 p95 double",
    "World": "1 entities int32, 2 types *Count, 3 levels *Level",
    "Level": "1 name bytes, 3 regions *Region",
    "Region": "2 chunks *Chunk",
    "Chunk": "1 x int32, 2 z int32, 3 entities int32, 4 types *Count",
    "Count": "1 name bytes, 2 count int32",
    "System": "6 java Java",
    "Java": "1 vendor bytes, 2 version bytes, 4 flags bytes",
    "Owner": "1 name bytes, 2 owner bytes",
    "Thread": "1 name bytes, 2 time double, 3 frames *bytes, 4 times *double, 5 places *int32",
    "Frame": "1 time double, 2 frames *bytes, 3 type bytes, 4 method bytes, 8 times *double, "
    "9 places *int32",
}


@functools.cache
def messages() -> dict[str, Any]:
    """The protobuf classes of spark's messages, by name."""
    fields = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="spark", syntax="proto3")
    for title, listed in _MESSAGES.items():
        message = file.message_type.add(name=title)
        for number, name, kind in map(str.split, listed.split(", ")):
            label = fields.LABEL_REPEATED if kind[0] == "*" else fields.LABEL_OPTIONAL
            field = message.field.add(name=name, number=int(number), label=label)
            if (kind := kind.lstrip("*")) in _MESSAGES:
                field.type, field.type_name = fields.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = getattr(fields, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    found = {name: pool.FindMessageTypeByName(name) for name in _MESSAGES}
    return {name: message_factory.GetMessageClass(each) for name, each in found.items()}

"""A server's memory, as told by its runtime or its status URL. RSS needs neither."""

from tickbench.memory.jvm import JvmSource
from tickbench.memory.node import NodeSource
from tickbench.memory.source import Source
from tickbench.memory.status import StatusSource
from tickbench.servers.server import Server


def source_of(server: Server) -> Source:
    if server.status:
        return StatusSource(server)
    return {"jvm": JvmSource, "node": NodeSource}.get(server.type.platform, Source)(server)

"""A server's memory, as told by its runtime or its status URL. RSS needs neither."""

from tickbench.kinds.exploration.memory.jvm import JvmSource
from tickbench.kinds.exploration.memory.node import NodeSource
from tickbench.kinds.exploration.memory.source import Source
from tickbench.kinds.exploration.memory.status import StatusSource
from tickbench.servers.server import Server


def source_of(server: Server) -> Source:
    if server.status:
        return StatusSource(server)
    return {"jvm": JvmSource, "node": NodeSource}.get(server.type.platform, Source)(server)

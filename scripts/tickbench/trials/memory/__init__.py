"""A server's memory, as told by its runtime or its status URL. RSS needs neither."""

from tickbench.servers.drivers import driver_of
from tickbench.servers.server import Server
from tickbench.trials.memory.jvm import JvmSource
from tickbench.trials.memory.node import NodeSource
from tickbench.trials.memory.source import Source
from tickbench.trials.memory.status import StatusSource
from tickbench.trials.memory.worker import WorkerSource


def source_of(server: Server) -> Source:
    return StatusSource(server) if server.status else runtime_source_of(server)


def runtime_source_of(server: Server) -> Source:
    if driver_of(server).has_inspector:
        return WorkerSource(server)
    return {"jvm": JvmSource, "node": NodeSource}.get(server.type.platform, Source)(server)

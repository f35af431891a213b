"""How a server takes its settings, shows that it is ready, and is stopped."""

from tickbench.servers.drivers.plain import Driver
from tickbench.servers.drivers.pumpkin import Pumpkin
from tickbench.servers.drivers.workers import Workers
from tickbench.servers.server import Server


def driver_of(server: Server) -> Driver:
    return {None: Driver, "pumpkin": Pumpkin, "workers": Workers}[server.type.driver](server)

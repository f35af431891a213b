"""The world that a `kernels` entry gives the storage benchmark."""

from tickbench.base.digests import content_digest
from tickbench.base.document import Document, Place
from tickbench.planning.matrix import sharing_trial
from tickbench.planning.models import KernelSettings
from tickbench.planning.plan import KernelWorld
from tickbench.servers.server import Server
from tickbench.trials.trial import Experiment
from tickbench.worlds.layout import WorldError, region_folder


def kernel_world(
    document: Document,
    place: Place,
    entry: KernelSettings,
    servers: dict[str, Server],
    experiments: list[Experiment],
) -> KernelWorld:
    if entry.world is None:
        trial = sharing_trial(document, place, str(entry.world_from), servers, experiments)
        name = f"{trial.experiment.name} on {trial.server.name}"
        return KernelWorld(name=name, digest=trial.digest, trial=trial.id)
    try:
        regions = region_folder(entry.world.expanduser().resolve())
    except WorldError as error:
        raise document.error((*place, "world"), str(error)) from None
    return KernelWorld(name=str(entry.world), digest=content_digest(regions), regions=regions)

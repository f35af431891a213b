"""The servers that an experiment derives from the one in its config."""

from tickbench.base.digests import digest_of
from tickbench.base.document import Document, Place, as_it_looks, merged
from tickbench.base.errors import UserError
from tickbench.kinds.kind import Kind
from tickbench.planning.models import AUTO, ExperimentSettings
from tickbench.servers.refusals import refusals
from tickbench.servers.server import Server
from tickbench.servers.settings import ServerSettings


def variants_of(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    kind: Kind,
    servers: dict[str, Server],
) -> dict[str, Server]:
    """The servers that a search derives. Each is named by its changes, not by its place."""
    server = next(servers[name] for name in entry.servers if name in servers)
    given = {
        "servers": entry.servers[1:],
        "repeats": entry.repeats not in (None, AUTO),
        **{key: getattr(entry, key) for key in ("matrix", "noise_floor", "checked_by")},
    }
    for key in filter(given.get, kind.search.refused_keys):
        message = f"{entry.kind} takes one server and one load, and chooses its own rounds"
        raise document.error((*place, key), f"{message} within 'minutes'")
    place = (*place, "params")
    first_point = {key: values[0] for key, values in entry.matrix.items()}
    places: dict[str | int, Place] = {key: (*place[:-1], "matrix", key, 0) for key in first_point}
    params = document.validate(kind.params, entry.params | first_point, place, places)
    try:
        wanted = list(kind.search.derived_servers(params, server))
    except UserError as error:
        raise document.error(place, str(error)) from None
    own, derived = server.settings.model_dump(by_alias=True, exclude_unset=True), {}
    for variant, keys in wanted:
        typed = keys | {"files": as_it_looks(keys.get("files", {}))}
        settings = document.validate(ServerSettings, merged(own, typed), place)
        changes = digest_of([as_it_looks(keys), variant.simulation_distance], 6)
        name = f"{server.name}-{variant.commit or changes:.10}"
        update = {"name": name, "settings": settings, "variant": variant}
        derived[name] = server.model_copy(update=update | ({"jdk": None} if "java" in keys else {}))
        for _, message in refusals(derived[name]):
            raise document.error(place, f"with {variant}: {message}")
    return derived

"""The makers' download APIs and Modrinth, on loopback."""

import hashlib
import json
import re
import threading
import zipfile
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, unquote, urlsplit

from tests.stand_ins.archives import zipped

SERVER_APIS = (
    *("mojang", "fill", "fabric", "quilt", "neoforge", "forge"),
    *("shreddedpaper", "leaf", "purpur", "canvas"),
)
_PACK_DEPENDENCIES = {"fabric": "fabric-loader", "quilt": "quilt-loader"}


def modpack(
    apis,
    minecraft,
    loader,
    build,
    mods=None,
    overrides=None,
    *,
    server_overrides=None,
    client_mods=None,
    name="Test Pack",
    version="1.0.0",
    edit=None,
):
    """A .mrpack whose mods, given by file name, `apis` serves. `edit` changes its index."""

    def listed(files, on_server):
        return [
            {
                "path": f"mods/{file_name}",
                "hashes": _hashes(content, "sha1", "sha512"),
                "env": {"client": "required", "server": on_server},
                "downloads": [apis.add_file(content, file_name)],
                "fileSize": len(content),
            }
            for file_name, content in (files or {}).items()
        ]

    needs = {} if loader == "vanilla" else {_PACK_DEPENDENCIES.get(loader, loader): build}
    index = {
        "formatVersion": 1,
        "game": "minecraft",
        "versionId": version,
        "name": name,
        "files": listed(mods, "required") + listed(client_mods, "unsupported"),
        "dependencies": {"minecraft": minecraft, **needs},
    }
    if edit:
        edit(index)
    entries = {"modrinth.index.json": json.dumps(index)}
    for layer, files in [("server-overrides", server_overrides), ("overrides", overrides)]:
        entries |= {f"{layer}/{path}": content for path, content in (files or {}).items()}
    return zipped(entries, zipfile.ZIP_DEFLATED)


def _hashes(content, *algorithms):
    return {each: hashlib.new(each, content).hexdigest() for each in algorithms}


@dataclass
class Seen:
    path: str
    query: dict
    user_agent: str


@dataclass
class Fault:
    """Changes the replies to paths that the regular expression `path` is found in."""

    path: str
    times: float = float("inf")
    status: int | None = None
    headers: dict = field(default_factory=dict)
    body: object = None  # bytes, a value to send as JSON, or a function of the usual JSON value
    cut: bool = False  # send half of the body
    corrupt: bool = False
    no_length: bool = False
    stall: bool = False  # send half of the body, then stay silent until the stand-in closes
    hang_up: bool = False  # close with no reply


@dataclass
class _Build:
    project: str
    minecraft: str
    build: str
    content: bytes
    stable: bool
    java: int

    @property
    def name(self):
        return f"{self.project}-{self.minecraft}-{self.build}.jar"

    def digest(self, algorithm):
        return hashlib.new(algorithm, self.content).hexdigest()


class StandInApis:
    def __init__(self):
        self.requests = []
        self._faults = []
        self._builds = {api: [] for api in SERVER_APIS}
        self._mods = {}
        self._server_sides = {}
        self._pages = {}
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.apis = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.002,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self):
        names = (*SERVER_APIS, "forge_promotions", "modrinth", "spark")
        addresses = {api: f"{self.url}/{api}" for api in names}
        return addresses | {"contact": "tests@example.invalid"}

    def add_server(self, api, project, minecraft, build, content, *, stable=True, java=25):
        """Oldest first. Mojang's build is unused; Fabric's and Quilt's is LOADER[/INSTALLER].

        Forge's is as 47.4.0, and its last stable one is recommended. NeoForge's is as 21.1.77, and
        has to fit the game. For NeoForge and Quilt only a suffix such as -beta is unstable.
        """
        self._builds[api].append(_Build(project, minecraft, str(build), content, stable, java))
        builds = [each for each in self._builds[api] if each.project == project]
        getattr(self, f"_publish_{api}")(project, builds)

    def add_mod(
        self,
        project,
        version_number,
        loader,
        minecraft,
        content,
        *,
        version_id=None,
        version_type="release",
        file_name=None,
    ):
        """Add the oldest first. `loader` and `minecraft` may be lists. Returns the version's id."""
        versions = self._mods.setdefault(project, [])
        name = file_name or f"{project}-{version_number}.jar"
        version = {
            "id": version_id or f"Id{len(versions):06}",
            "project_id": project,
            "version_number": version_number,
            "version_type": version_type,
            "date_published": f"{2020 + len(versions)}-01-01T00:00:00.000000Z",
            "loaders": [loader] if isinstance(loader, str) else loader,
            "game_versions": [minecraft] if isinstance(minecraft, str) else minecraft,
            "files": [
                self._mod_file("sources.jar", b"sources", primary=False),
                self._mod_file(name, content, primary=True),
            ],
            "dependencies": [],
        }
        versions.insert(0, version)
        return version["id"]

    def add_project(self, project, server_side, *contents):
        """Tells Modrinth's word on a project, and which files are its own."""
        self._server_sides[project] = server_side
        for content in contents:
            digest = hashlib.sha512(content).hexdigest()
            self._pages[f"/modrinth/version_file/{digest}"] = {"project_id": project}

    def add_file(self, content, name="file.jar"):
        path = f"/files/{hashlib.sha256(content).hexdigest()}/{name}"
        self._pages[path] = content
        return self.url + quote(path)

    def inject(self, path, **fault):
        """See Fault. For instance: inject(r"\\.jar$", cut=True, times=1)."""
        self._faults.append(Fault(path, **fault))

    def _mod_file(self, name, content, primary):
        url = self.add_file(content, name)
        return {
            "url": url,
            "filename": name,
            "primary": primary,
            "size": len(content),
            "hashes": _hashes(content, "sha512", "sha1"),
        }

    def _publish_mojang(self, _, builds):
        versions = []
        for build in reversed(builds):
            url = self.add_file(build.content, "server.jar")
            server = {"sha1": build.digest("sha1"), "size": len(build.content), "url": url}
            details = {"downloads": {"server": server}, "javaVersion": {"majorVersion": build.java}}
            body = json.dumps(details).encode()
            versions.append(
                {
                    "id": build.minecraft,
                    "type": "release" if build.stable else "snapshot",
                    "url": self.add_file(body, f"{build.minecraft}.json"),
                    "sha1": hashlib.sha1(body).hexdigest(),
                }
            )
        release = next((each for each in versions if each["type"] == "release"), versions[0])
        self._pages["/mojang/mc/game/version_manifest_v2.json"] = {
            "latest": {"release": release["id"], "snapshot": versions[0]["id"]},
            "versions": versions,
        }

    def _publish_fill(self, project, builds):
        base = f"/fill/projects/{project}/versions"
        self._pages[base] = {"versions": []}
        for index, (minecraft, group) in enumerate(_by_minecraft(builds).items()):
            replies = [self._fill_build(build) for build in group]
            numbers = [reply["id"] for reply in replies]
            version = {
                "id": minecraft,
                "support": {"status": "UNSUPPORTED"},
                "java": {"version": {"minimum": group[-1].java}, "flags": {"recommended": []}},
            }
            # The real API lists the numbers in either order.
            entry = {"version": version, "builds": numbers[::-1] if index % 2 else numbers}
            self._pages[base]["versions"].insert(0, entry)
            self._pages[f"{base}/{minecraft}/builds"] = replies[::-1]
            self._pages[f"{base}/{minecraft}/builds/latest"] = replies[-1]
            self._pages |= {f"{base}/{minecraft}/builds/{each['id']}": each for each in replies}

    def _fill_build(self, build):
        download = {
            "name": build.name,
            "checksums": {"sha256": build.digest("sha256")},
            "size": len(build.content),
            "url": self.add_file(build.content, build.name),
        }
        return {
            "id": int(build.build),
            "channel": "STABLE" if build.stable else "ALPHA",
            "commits": [],
            "downloads": {"server:default": download},
        }

    def _publish_fabric(self, _, builds):
        base, games, installers = "/fabric/versions", [], {}
        for minecraft, group in _by_minecraft(builds).items():
            games.insert(0, {"version": minecraft, "stable": "-" not in minecraft})
            pairings = self._pages[f"{base}/loader/{minecraft}"] = []
            for build in group:
                loader, _, installer = build.build.partition("/")
                installers[installer or "1.1.2"] = build.stable or not installer
                pairings.insert(0, {"loader": {"version": loader, "stable": build.stable}})
        for build in builds:
            loader = f"{base}/loader/{build.minecraft}/{build.build.partition('/')[0]}"
            self._pages |= {f"{loader}/{each}/server/jar": build.content for each in installers}
        self._pages[f"{base}/game"] = games
        self._pages[f"{base}/installer"] = [
            {"version": version, "stable": installers[version]} for version in reversed(installers)
        ]

    def _publish_quilt(self, _, builds):
        base, games, installers = "/quilt/versions", [], {}
        for minecraft, group in _by_minecraft(builds).items():
            games.insert(0, {"version": minecraft, "stable": "-" not in minecraft})
            pairings = self._pages[f"{base}/loader/{minecraft}"] = []
            for build in group:
                loader, _, installer = build.build.partition("/")
                installers[installer or "0.12.1"] = build.content
                pairings.append({"loader": {"version": loader, "separator": "."}})
            pairings.sort(key=lambda each: each["loader"]["version"])  # as text: no useful order
        folder = "/quilt-maven/repository/release/org/quiltmc/quilt-installer"
        self._pages[f"{base}/game"] = games
        self._pages[f"{base}/installer"] = [
            {
                "version": version,
                "url": self.url + quote(path),
                "file_size": len(installers[version]),
                "hashes": _hashes(b"not the file", "sha1", "sha256", "sha512"),
            }
            for version, path in reversed(self._publish_maven(folder, installers, "").items())
        ]

    def _publish_neoforge(self, _, builds):
        group = "/neoforge/net/neoforged"
        first = {
            f"1.20.1-{each.build}": each.content for each in builds if each.minecraft == "1.20.1"
        }
        later = {each.build: each.content for each in builds if each.minecraft != "1.20.1"}
        # Each real list has an entry that fits no scheme.
        self._publish_maven(f"{group}/forge", {"47.1.82": b""} | first)
        self._publish_maven(f"{group}/neoforge", {"0.25w14craftmine.3-beta": b""} | later)

    def _publish_forge(self, _, builds):
        folder, promos = "net/minecraftforge/forge", {}
        versions = {f"{each.minecraft}-{each.build}": each.content for each in reversed(builds)}
        self._publish_maven(f"/forge/{folder}", versions)
        for build in builds:
            for promotion in ("latest", "recommended") if build.stable else ("latest",):
                promos[f"{build.minecraft}-{promotion}"] = build.build.partition("-")[0]
        self._pages[f"/forge_promotions/{folder}/promotions_slim.json"] = {"promos": promos}

    def _publish_maven(self, folder, contents, classifier="-installer"):
        """Returns the path of each version's jar."""
        artifact, paths = folder.rpartition("/")[2], {}
        listed = "".join(f"\n      <version>{version}</version>" for version in contents)
        self._pages[f"{folder}/maven-metadata.xml"] = (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<metadata>\n'
            f"  <artifactId>{artifact}</artifactId>\n"
            f"  <versioning>\n    <versions>{listed}\n    </versions>\n  </versioning>\n</metadata>"
        ).encode()
        for version, content in contents.items():
            path = paths[version] = f"{folder}/{version}/{artifact}-{version}{classifier}.jar"
            self._pages[path] = content
            for algorithm, digits in _hashes(content, "md5", "sha1", "sha256").items():
                self._pages[f"{path}.{algorithm}"] = digits.encode()
        return paths

    def _publish_shreddedpaper(self, project, builds):
        self._publish_fork(f"/shreddedpaper/projects/{project}", builds, "application")

    def _publish_leaf(self, project, builds):
        self._publish_fork(f"/leaf/projects/{project}", builds, "primary")

    def _publish_fork(self, base, builds, jar_key):
        self._pages[base] = {"versions": list(_by_minecraft(builds))}
        for minecraft, group in _by_minecraft(builds).items():
            version = f"{base}/versions/{minecraft}"
            self._pages[version] = {"builds": [int(build.build) for build in group]}
            self._pages[f"{version}/builds"] = {"builds": []}
            for build in group:
                download = {"name": build.name, "sha256": build.digest("sha256")}
                page = f"{version}/builds/{build.build}"
                self._pages[page] = {
                    "build": int(build.build),
                    "channel": "default" if build.stable else "experimental",
                    "downloads": {jar_key: download},
                }
                self._pages[f"{version}/builds"]["builds"].append(self._pages[page])
                self._pages[f"{page}/downloads/{build.name}"] = build.content

    def _publish_purpur(self, project, builds):
        settled = [build.minecraft for build in builds if build.stable]
        self._pages[f"/purpur/{project}"] = {
            "metadata": {"current": settled[-1]} if settled else {},
            "versions": list(_by_minecraft(builds)),
        }
        for minecraft, group in _by_minecraft(builds).items():
            version, numbers = f"/purpur/{project}/{minecraft}", [each.build for each in group]
            self._pages[version] = {"builds": {"latest": numbers[-1], "all": numbers}}
            for build in group:
                for page in (f"{version}/{build.build}", f"{version}/latest"):
                    self._pages[page] = {
                        "build": build.build,
                        "result": "SUCCESS",
                        "metadata": {} if build.stable else {"type": "experimental"},
                        "md5": build.digest("md5"),
                    }
                    self._pages[f"{page}/download"] = build.content

    def _publish_canvas(self, project, builds):
        replies = [
            {
                "buildNumber": int(build.build),
                "channelVersion": build.minecraft,
                "channelName": "stable" if build.stable else "experimental",
                "isExperimental": not build.stable,
                "result": "SUCCESS",
                "downloadUrl": self.add_file(build.content, build.name),
            }
            for build in reversed(builds)
        ]
        self._pages["/canvas/builds"] = {"project": project, "builds": replies}

    def _reply(self, seen):
        if seen.path.startswith("/fill/") and not re.fullmatch(r"\S+/\S+ \(.+\)", seen.user_agent):
            return 403, {"error": "a User-Agent with a contact is required"}
        if seen.path == "/canvas/builds" and seen.path in self._pages:
            return 200, _filtered_as_canvas_does(self._pages[seen.path], seen.query)
        if seen.path in self._pages:
            return 200, self._pages[seen.path]
        if seen.path.startswith("/fabric/versions/loader/"):
            return 400, []
        if seen.path == "/modrinth/projects":
            known = self._server_sides.keys() & json.loads(seen.query["ids"][0])
            return 200, [{"id": each, "server_side": self._server_sides[each]} for each in known]
        project = re.fullmatch(r"/modrinth/project/(.+)/version", seen.path)
        if not project or project[1] not in self._mods:
            return 404, {"error": "not_found"}
        versions = self._mods[project[1]]
        for name in seen.query.keys() & {"loaders", "game_versions"}:
            wanted = set(json.loads(seen.query[name][0]))
            versions = [version for version in versions if wanted & set(version[name])]
        return 200, versions

    def _next_fault(self, path):
        for fault in self._faults:
            if fault.times > 0 and re.search(fault.path, path):
                fault.times -= 1
                return fault
        return Fault(path)


def _filtered_as_canvas_does(page, query):
    builds = page["builds"]
    if query.get("experimental") != ["true"]:
        builds = [build for build in builds if not build["isExperimental"]]
    if "channel" in query:
        builds = [build for build in builds if build["channelVersion"] in query["channel"]]
    return page | {"builds": builds}


def _by_minecraft(builds):
    groups = {}
    for build in builds:
        groups.setdefault(build.minecraft, []).append(build)
    return groups


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        apis, address = self.server.apis, urlsplit(self.path)
        seen = Seen(
            unquote(address.path), parse_qs(address.query), self.headers["User-Agent"] or ""
        )
        apis.requests.append(seen)
        fault = apis._next_fault(seen.path)
        if fault.hang_up:
            return
        status, body = apis._reply(seen)
        if callable(fault.body):
            body = fault.body(json.loads(json.dumps(body)))
        elif fault.body is not None or fault.status:
            body = b"" if fault.body is None else fault.body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        if fault.corrupt:
            body = bytes(byte ^ 1 for byte in body)
        headers = {} if fault.no_length else {"Content-Length": len(body)}
        if seen.path.startswith("/modrinth/"):
            headers |= {"X-Ratelimit-Remaining": 299, "X-Ratelimit-Reset": 60}
        self.send_response(fault.status or status)
        for name, value in (headers | fault.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault.cut or fault.stall else body)
        if fault.stall:
            apis._closing.wait()

    def log_message(self, *_):
        """Keeps each request off stderr, which tests read."""

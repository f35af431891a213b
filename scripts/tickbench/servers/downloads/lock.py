"""The lock file, which keeps what each request first resolved to. Every dry run loads this."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.servers.downloads.problems import first_mismatch, write_failure
from tickbench.servers.downloads.requests import Apis, Artifact, Request, UrlRequest

FORMAT = 1


class _Header(BaseModel):
    format: int


class _Content(_Header):
    artifacts: dict[str, Artifact]


def lock_text(artifacts: dict[str, Artifact]) -> str:
    content = _Content(format=FORMAT, artifacts=dict(sorted(artifacts.items())))
    return content.model_dump_json(indent=2, exclude_none=True) + "\n"


@dataclass(frozen=True)
class Lock:
    path: Path

    def get(self, request: Request) -> Artifact | None:
        """The locked download, offline. An address with a checksum needs no entry."""
        if isinstance(request, UrlRequest):
            return request.artifact
        return self._read().get(request.key)

    def resolve(self, request: Request, apis: Apis) -> Artifact:
        if isinstance(request, UrlRequest):
            return request.artifact
        if locked := self.get(request):
            return locked
        from tickbench.servers.downloads.resolve import ask_api  # httpx is slow to load

        artifact = ask_api(request, apis)
        try:
            return self._add(request.key, artifact)
        except OSError as error:
            raise write_failure(f"the lock file {self.path}", error) from None

    def _add(self, key: str, artifact: Artifact) -> Artifact:
        """Locks a download. Entries that another job wrote meanwhile stay, this key's too."""
        import filelock  # slow to load

        paths.cache().mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(paths.cache() / "lock-files.lock"):
            artifacts = {key: artifact} | self._read()
            paths.write_atomically(self.path, lock_text(artifacts))
        return artifacts[key]

    def _read(self) -> dict[str, Artifact]:
        try:
            document = json.loads(self.path.read_bytes())
            if (found := _Header.model_validate(document).format) > FORMAT:
                raise UserError(
                    f"The lock file {self.path} has format {found}, and this tickbench reads "
                    f"format {FORMAT}. Upgrade tickbench."
                )
            return _Content.model_validate(document).artifacts
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise UserError(f"Could not read the lock file {self.path}: {error.strerror}") from None
        except ValueError as error:
            cause = first_mismatch(error) if isinstance(error, ValidationError) else error
            raise UserError(
                f"The lock file {self.path} is damaged ({cause}). Restore it, or delete it to "
                "look every version up again."
            ) from None

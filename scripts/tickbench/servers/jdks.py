"""A JDK of the user's own, such as GraalVM."""

import re
from pathlib import Path

from pydantic import BaseModel

from tickbench.base.digests import content_digest, digest_of
from tickbench.base.errors import UserError
from tickbench.base.properties import read_properties_file

# What runs the game. Certificates, manuals and sources change with no effect on it.
_RUNTIME = ("release", "lib/modules", "*/server/*jvm.*", "*/*jvmci*")


class OwnJdk(BaseModel):
    home: Path
    major: int
    title: str
    digest: str


def own_jdk(named: Path) -> OwnJdk:
    """Identifies a user's JDK, named by its folder, a macOS bundle, or its `java` program."""
    path = named.expanduser().resolve()
    homes = [path.parent.parent] if path.is_file() else [path / "Contents/Home", path]
    home = next((each for each in homes if any(each.glob("bin/java*"))), None)
    if not home or not (home / "release").is_file():
        lacks = "it has no bin/java, or no file 'release'" if path.exists() else "it does not exist"
        raise UserError(f"{path} is not a JDK's folder: {lacks}")
    stated = {key: it.strip('" ') for key, it in read_properties_file(home / "release").items()}
    if not (major := re.match(r"(?:1\.)?(\d+)", stated.get("JAVA_VERSION", ""))):
        raise UserError(f"{home / 'release'} gives no JAVA_VERSION")
    version = stated.get("JAVA_RUNTIME_VERSION") or stated["JAVA_VERSION"]
    words = [stated.get("IMPLEMENTOR"), "GRAALVM_VERSION" in stated and "GraalVM", version]
    files = sorted(file for pattern in _RUNTIME for file in home.glob(pattern) if file.is_file())
    return OwnJdk(
        home=home,
        major=int(major[1]),
        title=" ".join(word for word in words if word),
        digest=digest_of([content_digest(file) for file in files], 16),
    )

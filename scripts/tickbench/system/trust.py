"""Java ignores SSL_CERT_FILE, so behind a proxy with its own certificate it could fetch nothing."""

import hashlib
import os
import ssl
import struct
from pathlib import Path

from tickbench.base.errors import UserError

_MAGIC, _VERSION, _TRUSTED_CERTIFICATE = 0xFEEDFEED, 2, 2
_CHECKSUM_SALT = b"Mighty Aphrodite"


def java_trust(folder: Path) -> dict[str, str]:
    """The environment in which Java trusts what pip and curl do. Writes a file to `folder`."""
    if not (bundle := os.environ.get("SSL_CERT_FILE")):
        return {}
    try:
        certificates = ssl.create_default_context(cafile=bundle).get_ca_certs(binary_form=True)
    except OSError as error:
        raise UserError(f"SSL_CERT_FILE names {bundle}, which cannot be read: {error}") from None
    store = folder / "trust.jks"
    store.write_bytes(_key_store(certificates))
    return {"JAVA_TOOL_OPTIONS": f'"-Djavax.net.ssl.trustStore={store}"'}


def _key_store(certificates: list[bytes]) -> bytes:
    """A JKS key store with no password. keytool would start a JVM for each certificate."""
    store = struct.pack(">III", _MAGIC, _VERSION, len(certificates))
    for index, der in enumerate(certificates):
        alias, created = f"{index:05}".encode(), 0
        fields = _TRUSTED_CERTIFICATE, len(alias), alias, created, 5, b"X.509", len(der)
        store += struct.pack(">IH5sQH5sI", *fields) + der
    return store + hashlib.sha1(_CHECKSUM_SALT + store).digest()

"""Java builds trust the certificates that the rest of the machine's tools do."""

import ssl
import subprocess

import certifi
import pytest

from tickbench.base.errors import UserError
from tickbench.servers.tools import java_program
from tickbench.system.trust import java_trust


@pytest.mark.slow
def test_java_reads_every_certificate_of_the_bundle(java, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    (folder := tmp_path / "with a space").mkdir()
    environment = java_trust(folder)
    settings = subprocess.run(
        [java, "-XshowSettings:properties", "-version"], env=environment, capture_output=True
    )
    assert f"trustStore = {folder / 'trust.jks'}" in settings.stderr.decode()
    command = [java_program("keytool"), "-list", "-rfc", "-keystore", folder / "trust.jks"]
    listed = subprocess.check_output(command, input=b"\n")
    expected = ssl.create_default_context(cafile=certifi.where()).get_ca_certs()
    assert listed.count(b"BEGIN CERTIFICATE") == len(expected) > 0


def test_java_keeps_its_own_store_unless_a_bundle_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    assert java_trust(tmp_path) == {}
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(UserError, match="SSL_CERT_FILE names"):
        java_trust(tmp_path)

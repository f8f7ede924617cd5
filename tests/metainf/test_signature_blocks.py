"""Blocks that the JDK's own jarsigner writes, for the kinds of key that the other tests cannot sign with."""

import subprocess
import zipfile

import pytest
from support.samples import good, jar

from verifier.metainf.signature_blocks import signer_of


@pytest.mark.hotspot
@pytest.mark.parametrize(("kind", "bits"), [("DSA", 2048), ("EC", 256), ("EC", 384), ("EC", 521)])
def test_a_signature_holds_until_a_bit_of_it_changes(tmp_path, jdk, kind, bits):
    path = jar(tmp_path / "a.jar", {"p/A.class": good("p/A")})
    common = ["-J-XX:TieredStopAtLevel=1", "-keystore", tmp_path / "keys", "-storepass", "secret"]
    key = ["-genkeypair", "-alias", "a", "-dname", "CN=a", "-keyalg", kind, "-keysize", str(bits)]
    subprocess.run([jdk / "bin/keytool", *common, *key], check=True, capture_output=True)
    subprocess.run([jdk / "bin/jarsigner", *common, path, "a"], check=True, capture_output=True)
    with zipfile.ZipFile(path) as archive:
        block, listing = archive.read(f"META-INF/A.{kind}"), archive.read("META-INF/A.SF")
    assert not signer_of(block, listing).is_refuted
    assert signer_of(block[:-1] + bytes([block[-1] ^ 1]), listing).is_refuted

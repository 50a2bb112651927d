import shutil

import pytest

from plunge_conformance import suites
from plunge_conformance.certification import profiles
from support.certifying import EVERYTHING, command, install_small_suite, new_key_command, write_keys


@pytest.fixture(scope="session")
def frozen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    with pytest.MonkeyPatch.context() as patch:
        install_small_suite(folder, patch)
    return folder


@pytest.fixture
def key(tmp_path, monkeypatch):
    """A key pair in the working directory, and no word from the environment."""
    monkeypatch.chdir(tmp_path)
    for name in ("PLUNGE_API_KEY", "PLUNGE_API_KEY_2", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    return write_keys(tmp_path)


@pytest.fixture
def small(frozen, key, tmp_path, monkeypatch):
    """This test's own copy of the small suite, installed."""
    home = shutil.copytree(frozen, tmp_path / "installed")
    monkeypatch.setattr(suites, "BUNDLED", {"small": home / "small"})
    monkeypatch.setattr(profiles, "DATA", home / "data")
    return home


@pytest.fixture
def certify(key, tmp_path):
    def run(mock, *words, url=None, accounts=20):
        return command(
            *("certify", "--url", url or mock.url, EVERYTHING, "--sign-key=private.pem"),
            *("--new-key-cmd", new_key_command(mock, tmp_path, accounts), "--out=out", *words),
        )

    return run


@pytest.fixture
def verify(key):
    return lambda path="out/certificate.zip": command("verify", path, "--public-key=public.pem")

"""The data that is frozen for a release, and the bundled suite certified with it."""

import hashlib
import json
from pathlib import Path

import jsonschema
import pytest

from plunge_conformance import __version__, suites
from plunge_conformance.certification import page, profiles, releases
from plunge_conformance.certification.profiles import Edition, Profile
from plunge_conformance.certification.schemas import SCHEMAS
from plunge_conformance.certification.statement import Claim, Predicate
from plunge_conformance.results import Level
from plunge_mock import Mock
from support.certifying import predicate
from support.walkthrough import run_page

FREEZE = "run `python -m plunge_conformance.certification.freeze`"


def test_the_bundled_suite_is_recorded_and_the_profiles_fit_it():
    suite, version = suites.load(), profiles.versions()[-1]
    files = releases.files_digest(releases.installed_files())
    assert releases.Release(__version__, suite.digest, files, version) in releases.recorded(), (
        FREEZE
    )
    claimable = profiles.load(version).profiles.values()
    named = [name for it in claimable for name in (*it.requirements, *it.where_applicable)]
    binding = (Level.REQUIRED, Level.DISPUTED)
    known = [name for name in suite.own if suite.requirements[name].level in binding]
    assert sorted(named) == sorted(known), FREEZE


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_published_schemas_are_those_of_the_data_model(name):
    assert json.loads((Path(__file__).parents[2] / "schemas" / name).read_bytes()) == SCHEMAS[name]


def test_the_data_files_fit_their_schemas():
    jsonschema.validate(json.loads(releases.file().read_bytes()), SCHEMAS["released.schema.json"])
    for version in profiles.versions():
        data = json.loads(profiles.file(version).read_bytes())
        jsonschema.validate(data, SCHEMAS["profiles.schema.json"])
        assert data["version"] == version


def test_the_page_keeps_its_bytes():
    """Were they to change, no earlier certificate would verify."""
    claims = {"core": Claim(("a",), ("b",))}
    said = Predicate("u", "<&\"'\x1b>", "r", ("t",), "d", 1, "p", claims, ("x",), "s", 2, "v", "w")
    edition = Edition(1, 1, 6, {"core": Profile("C", ("a",), ("b",)), "x": Profile("X", ())})
    assert hashlib.sha256(page.render(said, edition, "k")).hexdigest()[:16] == "d5fd680b7c80d4e8"


def test_a_server_that_has_only_what_core_needs_certifies_by_default(certify):
    with Mock(style="reference-page") as mock:
        done = certify(mock, accounts=400)
    assert done.status == 0, done.text
    said = predicate("out/certificate.zip")
    jsonschema.validate(said, SCHEMAS["certificate.schema.json"])
    assert {"forget", "rest", "bots", "control"} <= set(said["not_claimed"])
    assert "mcp.session.id" in said["profiles"]["core"]["not_applicable"]


def test_the_walk_through(tmp_path):
    printed = run_page("certification.md", tmp_path)
    assert "\nCERTIFIED: core, forget, rest" in printed
    assert "\nVALID: core, forget, rest" in printed
    assert "\nINVALID: report.json was changed after signing\nverify: exit 1" in printed

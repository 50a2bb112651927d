import json
from importlib.resources import files

import jsonschema
import pytest

from plunge_conformance.errors import UsageError
from plunge_conformance.reporting import schema, store
from support.reports import AWKWARD, mixed, report_of, saying

SCHEMA = json.loads(files("plunge_conformance.schemas").joinpath("report.schema.json").read_bytes())


@pytest.mark.parametrize("report", [mixed(), saying(AWKWARD), report_of()])
def test_a_saved_report_fits_the_schema_and_loads_unchanged(report, tmp_path):
    path = tmp_path / "new" / "report.json"
    store.save(report, path)
    jsonschema.validate(json.loads(path.read_bytes()), SCHEMA)
    assert store.load(path) == store.load(path.parent) == report


def test_the_schema_is_in_step_with_the_data_model():
    assert json.loads(json.dumps(schema.derive())) == SCHEMA, schema.__doc__


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_saved_again_by_an_editor_loads(encoding, tmp_path):
    path = tmp_path / "report.json"
    path.write_text("".join(store.render(mixed())), encoding=encoding, newline="\r\n")
    assert store.load(path) == mixed()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not JSON"),
        (b"\xff\x00\xfe", "is not JSON"),
        pytest.param(b"[" * 100_000, "is not JSON", id="deep"),
        (b"[]", "no valid format_version"),
        (b'{"format_version": "1"}', "no valid format_version"),
        (b'{"format_version": 99}', "upgrade plunge-conformance"),
        (b'{"format_version": 1, "verdict": "fine"}', "verdict"),
        (b'{"format_version": 1, "verdict": "\\ud800"}', "not a valid report"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, cause, tmp_path):
    (tmp_path / "report.json").write_bytes(content)
    with pytest.raises(UsageError, match=rf"report\.json .*{cause}"):
        store.load(tmp_path)


def test_a_write_that_breaks_off_leaves_the_old_file(tmp_path):
    def chunks():
        yield "half"
        raise KeyboardInterrupt

    path = tmp_path / "report.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        store.write_atomically(path, chunks())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_that_cannot_be_made_is_a_usage_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="cannot write"):
        store.save(mixed(), tmp_path / "file" / "report.json")

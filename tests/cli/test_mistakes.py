"""A slip on the command line gets a short message that says what to do."""

import pytest

from plunge_conformance.cli import main


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("--url http://127.0.0.1/v1 run", "the command comes first"),
        ("-v fuzz", "as in `plunge-conformance fuzz ...`"),
        ("run http://127.0.0.1/v1", "goes after --url"),
        ("run --ulr=x", "unexpected --ulr\nSee `plunge-conformance run --help`."),
        ("fuzz --key hunter2", "unexpected --key"),
        ("run --key=hunter2", "unexpected --key"),
        ("run --jobs 0", "--jobs: must be from 1 to 256"),
    ],
)
def test_a_slip_gets_advice_in_two_lines(line, advice, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(line.split())
    said = capsys.readouterr().err
    assert advice in said
    assert len(said.splitlines()) == 2
    assert "hunter2" not in said

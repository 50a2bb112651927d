"""The examples on the mock's two docs pages work as printed."""

import re
from pathlib import Path

import pytest

from plunge_mock import Mock
from plunge_mock.cli import parser
from plunge_mock.styles import STYLES
from plunge_mock.web.control import ACCOUNT_ROUTES, MOCK_ROUTES

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "mock.md").read_text(encoding="utf-8")
TUTORIAL = (DOCS / "testing-clients.md").read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("code", blocks(TUTORIAL, "python"), ids=lambda c: c.split("test_")[1][:20])
def test_a_client_example_passes(plunge, code):
    names = {}
    exec(code, names)
    (example,) = (value for name, value in names.items() if name.startswith("test_"))
    example(plunge)
    assert plunge.account().calls


def test_the_example_fixture_loads(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(blocks(MANUAL, "yaml")[0], encoding="utf-8")
    with Mock(path) as mock:
        sent = mock.account("my-key").call("plungeai_chat", action="send", message="weather?")
    assert sent.text.startswith("It rains.")


def test_every_style_option_and_control_route_is_described():
    names = [f"`{style.name}`" for style in STYLES[1:]]
    names += [route.replace(" ", " /control") for route in MOCK_ROUTES | ACCOUNT_ROUTES]
    names += re.findall(r"--[a-z-]+", parser().format_usage())
    assert [name for name in names if name not in MANUAL] == []

import subprocess
import sys

import httpx
import respx

from support.mock_calls import REAL_URL, RECALL, client, text_of, tool_call


def test_both_real_hosts_reach_the_mock_even_behind_a_proxy(plunge):
    with client(proxy=plunge.url) as http:
        http.post(REAL_URL, json=tool_call("memory", action="remember", content="note"))
        assert "note" in text_of(http.post("https://api.plungeai.com/v1/mcp", json=RECALL))
    assert [call.arguments["action"] for call in plunge.account().calls] == ["remember", "recall"]


def test_other_hosts_of_plungeai_are_caught_too(plunge, http):
    assert http.get("https://docs.plungeai.com/v1").status_code == 403


def test_other_traffic_is_left_alone(plunge, mock, http):
    http.post(mock.url, json=RECALL)
    assert (len(mock.account().calls), len(plunge.account().calls)) == (1, 0)


def test_it_works_beside_the_tests_own_respx_routes(mock, http):
    with respx.mock(assert_all_called=False) as earlier:
        earlier.route(host="mcp.plungeai.com").pass_through()
        with mock.intercept(), respx.mock() as later:
            later.get("https://weather.example/").mock(httpx.Response(200, text="rain"))
            assert http.get("https://weather.example/").text == "rain"
            assert text_of(http.post(REAL_URL, json=RECALL)) == "No memory recorded yet."


def test_the_plugin_imports_nothing_until_it_is_used():
    probe = (
        "import sys, pytest; before = set(sys.modules); import plunge_mock.pytest_plugin;"
        "print(*sorted(set(sys.modules) - before))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert loaded == ["plunge_mock", "plunge_mock.pytest_plugin"]

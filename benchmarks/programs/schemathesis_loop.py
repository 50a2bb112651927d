"""Schemathesis driven directly: python schemathesis_loop.py URL SECONDS SEED TOOL...

Prints the number of calls that it made.
"""

import os
import sys
import time

HEADERS = {
    "Authorization": f"Bearer {os.environ['PLUNGE_API_KEY']}",
    "Accept": "application/json, text/event-stream",
}
CASES = 100


def drive(url, seconds, seed, tools):
    end = time.monotonic() + seconds
    import hypothesis
    import requests
    import schemathesis

    http, calls = requests.Session(), 0
    http.trust_env = False

    def rpc(method, params):
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}

    def operation(tool):
        content = {"application/json": {"schema": tool["inputSchema"]}}
        body = {"requestBody": {"required": True, "content": content}, "responses": {}}
        info = {"title": tool["name"], "version": "1"}
        api = {"openapi": "3.1.0", "info": info, "paths": {"/": {"post": body}}}
        return schemathesis.openapi.from_dict(api)["/"]["POST"]

    def send(name, strategy, seed):
        @hypothesis.seed(seed)
        @hypothesis.settings(
            max_examples=CASES,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(strategy)
        def test(case):
            nonlocal calls
            if isinstance(case.body, dict | list | str | int | float):
                message = rpc("tools/call", {"name": name, "arguments": case.body})
                assert http.post(url, json=message, headers=HEADERS).status_code < 500
                calls += 1

        test()

    listed = http.post(url, json=rpc("tools/list", {}), headers=HEADERS).json()["result"]["tools"]
    strategies = [
        (tool["name"], operation(tool).as_strategy(mode))
        for tool in listed
        if tool["name"] in tools
        for mode in schemathesis.GenerationMode
    ]
    turn = 0
    while time.monotonic() < end:
        send(*strategies[turn % len(strategies)], f"{seed} {turn}")
        turn += 1
    print(calls)


if __name__ == "__main__":
    url, seconds, seed, *tools = sys.argv[1:]
    drive(url, float(seconds), seed, tools)

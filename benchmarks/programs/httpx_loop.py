"""The least that makes and checks the runners' calls: python httpx_loop.py URL TEXT..."""

import sys

import httpx

url, *texts = sys.argv[1:]
with httpx.Client(headers={"Accept": "application/json, text/event-stream"}) as client:
    for number, text in enumerate(texts):
        params = {"name": "echo", "arguments": {"text": text}}
        call = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
        assert client.post(url, json=call).json()["result"]["content"][0]["text"] == text

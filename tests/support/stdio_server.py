"""A server on stdio whose tools misbehave, each as its name says."""

import json
import os
import subprocess
import sys
import threading
import time

COMMAND = (sys.executable, "-S", __file__)
_output = threading.Lock()
_held = []


def say(line):
    with _output:
        print(line if isinstance(line, str) else json.dumps(line), flush=True)


def run(name, arguments):
    if name == "die":
        print("x" * 200_000, "last words:", os.environ.get("API_KEY"), file=sys.stderr, flush=True)
        os._exit(7)
    while name == "flood":
        os.write(1, b"x" * 65536)
    if name == "chatter":
        say("Starting up...")
    if name == "spawn":
        return subprocess.Popen(["sleep", "60"]).pid
    time.sleep(arguments.get("seconds", 0))
    return arguments.get("text", os.getpid())


def answer(message):
    params = message.get("params", {})
    if message["method"] == "server/discover":
        os._exit(1)
    if message["method"] == "initialize":
        info = {"name": "unruly", "version": "1"}
        result = {"protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": info}
    else:
        while _held:
            say({"jsonrpc": "2.0", "id": _held.pop(), "result": {"content": []}})
        text = run(params.get("name"), params.get("arguments", {}))
        result = {"content": [{"type": "text", "text": str(text)}]}
    say({"jsonrpc": "2.0", "id": message["id"], "result": result})


def main():
    for line in sys.stdin:
        try:
            message = json.loads(line)
        except ValueError:
            say({"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "Not JSON"}})
            continue
        if message.get("params", {}).get("name") == "late":
            _held.append(message["id"])  # answered only once the next call has come
        elif "id" in message:
            threading.Thread(target=answer, args=(message,), daemon=True).start()


if __name__ == "__main__":
    main()

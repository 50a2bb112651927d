"""The ways to get the key of a brand-new account."""

import subprocess
from collections.abc import Callable
from functools import partial

from ..errors import UsageError
from ..wire.client import Client
from ..wire.exchange import NOBODY, Base, Http
from .options import Options
from .stops import Undecided

NEW_KEY_SECONDS = 120


def key_maker(options: Options, client: Client) -> Callable[[], str] | None:
    target = options.target
    if target.stdio and (options.new_key_cmd or target.control_url):
        # Its one account would be taken for a new one, and handed to destructive calls.
        raise UsageError("a server on stdio has one account, so no new ones; see --throwaway")
    if options.new_key_cmd:
        return partial(_from_command, options.new_key_cmd)
    return partial(_from_control, client, options.limits.timeout) if target.control_url else None


def _from_command(command: str) -> str:
    # Neither the command nor its output is ever quoted: both may hold secrets.
    try:
        done = subprocess.run(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8-sig",
            errors="replace",
            timeout=NEW_KEY_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Undecided(f"--new-key-cmd took over {NEW_KEY_SECONDS} s", outage=True) from None
    if done.returncode or len(done.stdout.split()) != 1:
        what = f"exited with {done.returncode}" if done.returncode else "did not print just one key"
        raise Undecided(f"--new-key-cmd {what}; run it yourself to see why", outage=True)
    return done.stdout.strip()


def _from_control(client: Client, timeout: float) -> str:
    exchange = client.send(NOBODY, Http("POST", Base.CONTROL, "/accounts", body="{}"), timeout)
    body = exchange.messages[-1] if exchange.messages else None
    if isinstance(body, dict) and isinstance(body.get("key"), str):
        return str(body["key"])
    why = exchange.trouble.message if exchange.trouble else f"HTTP {exchange.status}"
    raise Undecided(f"the control API made no account: {why}", outage=True)

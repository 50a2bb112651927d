"""From the command line, the settings file and the environment to the options of a run."""

import argparse
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import bundled
from ..engine.accounts import KEY_VARIABLES
from ..engine.effects import ALLOWABLE, Effect
from ..engine.guard import Permissions
from ..engine.options import Options, default_state_dir
from ..engine.session import Limits
from ..errors import UsageError
from ..language import documents, formats
from ..language.model import Role
from ..wire.exchange import REVISIONS
from ..wire.target import Secret, Target
from .arguments import DEFAULT_MODEL_RUNS, SETTINGS_FILE

CONTROL_TOKEN = "PLUNGE_CONTROL_TOKEN"
_FILES = ("ca_file", "client_cert", "client_key")
_KEY_SETTINGS = {Role.FIRST: "key_env", Role.SECOND: "second_key_env"}


def options(args: argparse.Namespace, mock_url: str | None = None) -> Options:
    """What is on the command line wins over the named target's settings."""
    said = {k: v for k, v in vars(args).items() if v is not None and v is not False}
    given: dict[str, Any] = _named_target(args) | said
    timeout, defaults = given.get("timeout"), Limits()
    made = Options(
        target=_target(given),
        keys={} if mock_url else _keys(given),
        permissions=Permissions(
            _effects(given.get("allow", ALLOWABLE if mock_url else ())),
            frozenset(words(given.get("allow_tool", ()))),
            given.get("max_model_runs", None if mock_url else DEFAULT_MODEL_RUNS),
        ),
        limits=Limits(
            timeout or defaults.timeout,
            timeout or defaults.model_timeout,
            given.get("max_wait", defaults.patience),
        ),
        new_key_cmd=given.get("new_key_cmd"),
        throwaway=given.get("throwaway", False),
        parameters=_parameters(given),
        settings=given.get("values", {}),
        show_private=given.get("show_private", False),
        state_dir=given.get("state_dir") or default_state_dir(),
        out=given.get("out"),
        require_complete=given.get("require_complete", False),
        jobs=given.get("jobs"),
        seed=given.get("seed"),
        fail_fast=given.get("fail_fast", False),
        retries=given.get("retries", 0),
    )
    return made if mock_url is None else _on_mock(made, mock_url)


def _on_mock(made: Options, url: str) -> Options:
    control = bundled.control_url(url)
    keys = zip(KEY_VARIABLES.items(), bundled.KEYS, strict=True)
    return replace(
        made,
        target=Target(
            url, control_url=control, revision=made.target.revision, use_environment=False
        ),
        keys={role: Secret(variable, key) for (role, variable), key in keys},
        settings={"bots": list(bundled.BOTS), **made.settings},
        new_key_cmd=None,
        throwaway=True,
        blank_reads=True,
        label="the bundled mock",
    )


def words(values: Any) -> list[str]:
    """The items of an option that may be repeated or separated by commas."""
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


def _effects(values: Any) -> frozenset[Effect]:
    for word in set(words(values)).difference(ALLOWABLE):
        raise UsageError(f"--allow: unknown effect `{word}`{formats.suggestion(word, ALLOWABLE)}")
    return frozenset(map(Effect, words(values)))


def _named_target(args: argparse.Namespace) -> dict[str, Any]:
    if args.target is None:
        if args.settings:
            raise UsageError("--settings needs --target NAME, to choose one of its targets")
        return {}
    path = args.settings or SETTINGS_FILE
    if not path.exists():
        raise UsageError(f"{path} does not exist; `plunge-conformance init` writes one")
    document = documents.read_one(path)
    formats.validate(document, "settings")
    targets = document.value["targets"]
    if args.target not in targets:
        raise UsageError(
            f"{path} has no target `{args.target}`{formats.suggestion(args.target, targets)}"
        )
    target = targets[args.target]
    if ("url" in target) == ("stdio" in target):
        raise documents.at(str(path), target.line, "a target has either `url` or `stdio`")
    files = {key: path.parent / Path(target[key]).expanduser() for key in _FILES if key in target}
    return {**target, **files}


def _secret(variable: str, *, needed: bool) -> Secret | None:
    value = os.environ.get(variable, "").strip()
    if needed and not value:
        # Someone may have pasted the secret itself in place of a name.
        named = f"variable {variable}" if variable.isupper() else "variable that the settings name"
        raise UsageError(f"the environment {named} is not set")
    return Secret(variable, value) if value else None


def _keys(given: Mapping[str, Any]) -> dict[Role, Secret]:
    # A target that names its own key must not be sent the second key of some other server.
    own = "key_env" in given
    keys = {
        role: _secret(given.get(setting, KEY_VARIABLES[role]), needed=setting in given)
        for role, setting in _KEY_SETTINGS.items()
        if setting in given or not own
    }
    return {role: key for role, key in keys.items() if key}


def _target(given: Mapping[str, Any]) -> Target:
    if given.get("revision", REVISIONS[0]) not in REVISIONS:
        raise UsageError(f"--revision takes one of {', '.join(REVISIONS)}")
    try:
        command = tuple(shlex.split(given.get("stdio", "")))
    except ValueError as error:
        raise UsageError(f"--stdio: {error}") from None
    headers = {
        name: secret
        for name, variable in given.get("header_env", {}).items()
        if (secret := _secret(variable, needed=True))
    }
    for header in given.get("header", ()):
        name, colon, value = (part.strip() for part in header.partition(":"))
        if not colon or not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise UsageError("--header takes 'Name: value'")
        headers[name] = Secret("HEADER_" + name.upper().replace("-", "_"), value)
    return Target(
        url=given.get("url"),
        stdio=command,
        rest_url=given.get("rest_url"),
        control_url=given.get("control_url"),
        control_token=_secret(CONTROL_TOKEN, needed=False),
        headers=headers,
        revision=given.get("revision"),
        proxy=given.get("proxy"),
        rate=given.get("rate"),
        ca_file=given.get("ca_file"),
        client_cert=given.get("client_cert"),
        client_key=given.get("client_key"),
    )


def _parameters(given: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    names = {tool: dict(roles) for tool, roles in given.get("parameters", {}).items()}
    for text in given.get("param", ()):
        if not (parts := re.fullmatch(r"(.+)\.(\w+)=(.+)", text)):
            raise UsageError("--param takes TOOL.ROLE=NAME, as in plungeai_run_mission.goal=task")
        names.setdefault(parts[1], {})[parts[2]] = parts[3]
    return names

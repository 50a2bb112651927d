"""certificate.html. It says only what the statement says.

`verify` renders it again and compares, so that a signer cannot put other words on it. Its bytes are
therefore part of the certificate format.
"""

from ..reporting.page.elements import Html, facts, table, tag
from .profiles import Edition
from .statement import Claim, Predicate

_HEAD = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --quiet: light-dark(#566173, #9aa6b6); }
body { max-width: 50rem; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, sans-serif; }
header { border-top: 5px solid light-dark(#146c36, #5fce87); }
h1 { margin: 0; font-size: 2rem; }
h2 { margin: 1.75rem 0 .5rem; font-size: 1.15rem; }
dl { display: grid; grid-template-columns: 8rem minmax(0, 1fr); gap: .3rem 1rem; }
dd { margin: 0; }
dt, th, .quiet { color: var(--quiet); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .35rem 1rem .35rem 0; text-align: left; vertical-align: top;
  border-bottom: 1px solid light-dark(#dde1e7, #2c3542); overflow-wrap: normal; }
code { font-size: .8125rem; }
summary { cursor: pointer; }
</style>
"""
_LIMITS = (
    "The holder of the signing key ran the checks. Verification replays the recorded exchanges, "
    "and so exposes an edited result. It cannot expose a signer who forged the exchanges: only a "
    "run of your own rules that out. This certificate is unofficial, and not issued by PlungeAI."
)


def render(said: Predicate, edition: Edition, signer: str) -> bytes:
    subject = said.server or said.address
    rows = [
        (name, profile.title, _standing(said.profiles.get(name)))
        for name, profile in edition.profiles.items()
    ]
    lists = [
        tag("details", tag("summary", f"{name}: {len(ids)} {what}"), tag("code", ", ".join(ids)))
        for name, claim in said.profiles.items()
        for what, ids in (("met", claim.met), ("not applicable", claim.not_applicable))
        if ids
    ]
    parts = [
        tag("title", f"Conformance certificate: {subject}"),
        tag(
            "header",
            tag("p.quiet", "Conformance certificate: PlungeAI's chat, memory and skills tools"),
            tag("h1", subject),
            tag("p", f"Conforms to {', '.join(said.profiles)} (version {said.profile_version})."),
        ),
        table("profiles", ("Profile", "Covers", "Requirements"), rows),
        tag("h2", "What was tested"),
        facts(
            ("Address", tag("code", said.address)),
            ("Started", said.started),
            ("MCP revision", said.revision or ""),
            ("Tools", ", ".join(said.tools)),
            ("Tool list", tag("code", said.tools_digest)),
            ("Scenarios", f"{said.scenarios_passed} passed, on brand-new accounts"),
            ("Suite", tag("code", said.suite_digest)),
            ("Harness", f"plunge-conformance {said.harness_version}"),
            ("Signing key", tag("code", signer)),
        ),
        tag("h2", "Requirements"),
        *lists,
        tag("h2", "How to check it"),
        tag("p", "This page alone proves nothing. With a key that you had from the signer, run:"),
        tag("p", tag("code", "plunge-conformance verify certificate.zip --public-key public.pem")),
        tag("p", _LIMITS),
    ]
    return (_HEAD + "\n".join(parts) + "\n</html>\n").encode()


def _standing(claim: Claim | None) -> Html:
    if claim is None:
        return tag("span.quiet", "Not claimed")
    aside = f", {len(claim.not_applicable)} not applicable" if claim.not_applicable else ""
    return tag("strong", f"{len(claim.met)} met{aside}")

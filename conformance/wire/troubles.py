"""What went wrong over HTTP, as a cause and a sentence that names the next step."""

import re
import socket
import ssl
from urllib.parse import urlsplit

import httpcore
import httpx

from .deadline import Setback
from .exchange import Cause, Exchange, Trouble
from .jsonrpc import too_big

_NEVER_LEFT = (
    httpcore.ConnectError,
    httpcore.ConnectTimeout,
    httpcore.ProxyError,
    httpx.ConnectError,
    httpx.ConnectTimeout,
)
_CERTIFICATE_ALERTS = ("CERTIFICATE_REQUIRED", "ALERT_UNKNOWN_CA", "ALERT_BAD_CERTIFICATE")


def of_error(error: Exception, url: str, proxied: bool) -> Trouble:
    if isinstance(error, Setback):
        return error.trouble
    reason = error.args[0] if error.args else None
    if isinstance(reason, ssl.SSLError) and any(a in str(reason) for a in _CERTIFICATE_ALERTS):
        # TLS 1.3 refuses a client only after the request was written, but nobody has read it.
        return Trouble(
            Cause.UNREACHABLE,
            f"{url} demands a client certificate that it trusts. Give one, with its key.",
        )
    if isinstance(error, _NEVER_LEFT):
        way = " through the proxy" if proxied else ""
        return Trouble(Cause.UNREACHABLE, f"Cannot reach {url}{way}: {_why_not(error, reason)}")
    if isinstance(error, httpcore.LocalProtocolError | httpx.InvalidURL):
        return Trouble(
            Cause.UNSUPPORTED, "HTTP cannot carry this request. Check its method, path and headers."
        )
    if isinstance(error, httpcore.TimeoutException | httpx.TimeoutException):
        return Trouble(Cause.STALL, f"{url} stopped mid-call. If it is only slow, raise --timeout.")
    if "buffer too long" in str(error):
        return too_big("has more than 100 KiB of headers").trouble
    if "illegal status line" in str(error):
        return Trouble(Cause.CUT, f"{url} did not answer in HTTP. Check the scheme and the port.")
    # The parser quotes the bytes that it could not read, which may be a person's text.
    detail = re.split(r""":? (?:bytearray\()?b['"]""", str(error))[0]
    return cut(f"The connection broke before the answer was complete ({detail[:200]}).")


def cut(what: str) -> Trouble:
    return Trouble(Cause.CUT, f"{what} Look in the logs of the server and of any proxy before it.")


def _why_not(error: Exception, reason: object) -> str:
    if isinstance(reason, ssl.SSLCertVerificationError):
        return (
            f"its TLS certificate is not trusted ({reason.verify_message}). "
            "Check the host name; for a private CA, give its certificate as the CA file."
        )
    if isinstance(reason, ssl.SSLError):
        return (
            f"TLS failed ({reason.reason}). "
            "Check that the port speaks https, and whether it wants a client certificate."
        )
    if isinstance(reason, socket.gaierror):
        return "the host name is unknown. Check its spelling."
    if isinstance(error, httpcore.ProxyError):
        return f"the proxy answered {str(error)[:100]}. Check its address and credentials."
    return f"{str(error).rstrip('.')}. Check the address, and that the server is running."


def of_status(status: int, *, keyed: bool, rpc: bool) -> Trouble | None:
    """A raw request may be after a refusal, so only a JSON-RPC call takes one for trouble."""
    if status == 429:
        return Trouble(
            Cause.RATE_LIMITED,
            "The server is limiting our rate (HTTP 429), and waiting did not help in time. "
            "Slow down with --rate or fewer --jobs, or try again later.",
        )
    if status >= 500:
        return Trouble(Cause.SERVER_ERROR, f"The server answered HTTP {status}. Look in its logs.")
    if status == 407:
        return Trouble(
            Cause.UNREACHABLE, "The proxy answered HTTP 407. Put its credentials in its URL."
        )
    if rpc and status in (401, 403):
        return Trouble(
            Cause.KEY_REFUSED,
            f"The server refused the key (HTTP {status}). Check that it is current and is "
            "for this server."
            if keyed
            else f"The server wants a key (HTTP {status}), and none was sent. Set PLUNGE_API_KEY.",
        )
    return None


def not_mcp(exchange: Exchange) -> Trouble:
    """What a handshake met in place of an MCP server."""
    status, kind = exchange.status, exchange.headers.get("content-type", "")
    advice = "Check that this is the full address of a Streamable HTTP MCP endpoint."
    if status is None:
        met, advice = "something else than MCP", "Check that the command serves MCP on stdio."
    elif 300 <= status < 400:
        met = f"a redirect (HTTP {status}) to {_bare(exchange.headers.get('location', ''))}"
        advice = "Only a 307 or 308 on the same origin is followed; give the final address."
    elif "html" in kind.lower():
        met = f"an HTML page (HTTP {status})"
    elif status >= 400:
        met = f"HTTP {status}"
    else:
        met = f"HTTP {status} but no MCP result"
    return Trouble(
        Cause.NOT_MCP, f"{exchange.sent.url} answered the handshake with {met}. {advice}"
    )


def _bare(location: str) -> str:
    try:
        parts = urlsplit(location)
    except ValueError:
        return "a malformed address"
    host = parts.netloc.rpartition("@")[2]
    return parts._replace(netloc=host, query="", fragment="").geturl()[:200] or "nowhere"

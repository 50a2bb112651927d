page: MCP specification
section: Every message
requirements:
  mcp.wire.jsonrpc: {required: "Every message is JSON-RPC 2.0, and a request gets one response, with its id and either a result or an error."}
  mcp.wire.content-type: {required: A request is answered as application/json or text/event-stream.}
  mcp.wire.result: {required: "A result has the members and types that its revision's schema gives it."}
  mcp.wire.output-schema: {required: "From 2025-06-18, a tool with an outputSchema gives structured content that fits it."}
  mcp.wire.progress: {required: "Progress carries the request's token, increases, and stops at the response."}
---
page: MCP specification
section: Base protocol
requirements:
  mcp.id.echoed: {required: "Any string or integer is an id, and comes back with its value and type, in results and in errors."}
  mcp.method.unknown: {required: An unknown method is error -32601.}
  mcp.json.any-layout: {required: "White space, escapes and the order of members do not change a request."}
  mcp.json.parse-error: {required: "A body that is not JSON is refused; if with a JSON-RPC error, then -32700, and not under a number that a request could have."}
  mcp.json.parse-error-id: {advisory: "A parse error's id is null or absent, and no placeholder."}
  mcp.request.invalid: {required: "A request whose method is no string is refused, as the client's mistake."}
  mcp.request.strict: {advisory: "Any other invalid request is refused too: a wrong jsonrpc member, a null id, an empty batch."}
  mcp.meta.open: {required: A request may carry _meta keys that the server does not know.}
  mcp.notification.unanswered: {required: A notification gets no response.}
  mcp.notification.tolerated: {advisory: "An unknown notification causes no server error. A stray response, or a request with no id, is dropped or refused."}
  mcp.batch.received: {required: A server takes batches in 2025-03-26 if that is its newest revision.}
  mcp.batch.still-received: {advisory: A server that also speaks a later revision takes batches in 2025-03-26.}
  mcp.batch.answers: {required: "A batch that is taken gets one response for each request, and none for a notification."}
  mcp.schema.no-fetch:
    unobservable: A server does not fetch a $ref from the network by default.
    reason: A client gives a tools server no schema.
---
page: MCP specification
section: Lifecycle and versioning
requirements:
  mcp.initialize.unknown-version: {required: "initialize never agrees to a version that does not exist."}
  mcp.initialize.counter-offer: {advisory: "To an unknown version, initialize answers with the server's latest, and not with an error."}
  mcp.initialize.same-version: {required: "initialize agrees to a version that the server has itself offered or listed."}
  mcp.initialize.open-capabilities: {required: A client may declare capabilities that the server does not know.}
  mcp.initialize.names-versions: {advisory: A server with no handshake names its versions when it refuses initialize.}
  mcp.ping: {required: "Before 2026-07-28, ping is answered with an empty result."}
  mcp.discover: {required: A server that speaks 2026-07-28 answers server/discover and lists that revision.}
  mcp.version.probe: {advisory: "A request in an unknown revision causes no server error, so that a client can fall back."}
  mcp.version.unsupported: {required: "In 2026-07-28, an unknown version is error -32022 with the versions requested and supported, and HTTP 400."}
  mcp.meta.required: {required: "In 2026-07-28, a request whose _meta lacks the version or the capabilities is error -32602, and HTTP 400."}
  mcp.meta.client-info-optional: {required: "In 2026-07-28, a request needs no clientInfo."}
  mcp.meta.server-info: {advisory: "In 2026-07-28, a result's _meta names the server."}
  mcp.error.reserved-codes: {required: "In 2026-07-28, no error has a retired code, or an undefined one from MCP's range."}
  mcp.capabilities.respected:
    unobservable: A server uses only the capabilities that the client declared.
    reason: No harmless call is known to make a tool want one.
  mcp.cancellation:
    unobservable: A server stops work on a cancelled request, and in 2026-07-28 sends nothing more for it.
    reason: No harmless call is known to last long enough, and its answer may already be on the way.
---
page: MCP specification
section: Transports
requirements:
  mcp.http.post: {required: A POST is served however HTTP lets its Accept and Content-Type be written.}
  mcp.http.accepted: {required: "A notification gets 202 with no body, or else an HTTP error."}
  mcp.http.get: {required: "Before 2026-07-28, GET opens an event stream or is 405."}
  mcp.http.stateless: {advisory: "In 2026-07-28 a session id is ignored, and a server with no older revision answers GET and DELETE with 405."}
  mcp.http.unknown-method: {required: "In 2026-07-28, an unknown method is HTTP 404."}
  mcp.origin.rebinding: {required: "A server that needs no key refuses a foreign site's request after DNS rebinding."}
  mcp.origin.validated: {advisory: A foreign Origin is refused.}
  mcp.origin.status: {required: "From 2025-11-25, an Origin is refused with HTTP 403."}
  mcp.session.id: {required: A session id holds only visible ASCII.}
  mcp.session.unguessable: {advisory: "Session ids differ, and are long enough to be secure."}
  mcp.session.ended: {required: A session that was ended is HTTP 404.}
  mcp.session.delete: {advisory: DELETE ends a session or is 405.}
  mcp.session.unknown: {advisory: A session id that was never issued is HTTP 404.}
  mcp.session.missing: {advisory: A server that needs a session id answers 400 without one.}
  mcp.version-header.invalid: {required: "From 2025-06-18, an invalid or unsupported MCP-Protocol-Version is HTTP 400."}
  mcp.version-header.absent: {advisory: A session's request is served without MCP-Protocol-Version.}
  mcp.headers.required: {required: "In 2026-07-28, a missing Mcp-Method or Mcp-Name is HTTP 400 with error -32020, and so is a missing version where no older revision is spoken."}
  mcp.headers.match: {required: "In 2026-07-28, a header that differs from the body is HTTP 400 with error -32020."}
  mcp.headers.era: {advisory: A 2026-07-28 request under an older revision's header is HTTP 400.}
  mcp.headers.encoding: {required: "In 2026-07-28, header names have any case, and an Mcp-Name in base64 is decoded."}
  mcp.http.one-stream:
    unobservable: A message is sent on only one stream, and is replayed only on its own.
    reason: No client can make a server send a message of its own accord.
  mcp.http.local-binding:
    unobservable: A local server listens only on loopback.
    reason: A run reaches only the address that it was given.
---
page: MCP specification
section: Tools
requirements:
  mcp.tools.capability: {required: A server with tools declares the tools capability.}
  mcp.tools.list: {required: tools/list is answered in every revision that the server claims.}
  mcp.tools.schemas: {required: Every inputSchema and outputSchema is valid in its dialect.}
  mcp.tools.header-marks: {required: "In 2026-07-28, each x-mcp-header is a unique header name on a string, integer or boolean parameter."}
  mcp.tools.unique: {required: "Before 2025-11-25, a name identifies one tool."}
  mcp.tools.names: {advisory: "From 2025-11-25, names are unique and have 1 to 128 letters, digits, underscores, hyphens or dots."}
  mcp.tools.stable: {advisory: "Two listings have the same tools, in the same order."}
  mcp.tools.unknown: {required: "A call to an unknown tool, or to none, is an error."}
  mcp.tools.protocol-error: {advisory: "An unknown tool is JSON-RPC error -32602, and not a result with isError."}
  mcp.tools.call: {required: "A listed tool can be called in every revision that the server claims, with or without a progress token."}
  mcp.tools.arguments-optional: {advisory: A call without arguments is treated like one with empty arguments.}
  mcp.tools.validates: {advisory: A call that lacks a required argument is refused.}
  mcp.tools.list-changed:
    unobservable: A server that declares listChanged tells clients when its tools change.
    reason: No client can change the list.
  mcp.tools.safeguards:
    unobservable: "A server controls access to tools, limits their rate and sanitizes their output."
    reason: The specification sets no policy or limit to hold a server to.
---
page: MCP specification
section: Pagination
requirements:
  mcp.cursor.continues: {required: A cursor that the server gave leads to the next page.}
  mcp.cursor.cache-scope: {required: "In 2026-07-28, all pages of a list have the same cacheScope."}
  mcp.cursor.invalid: {advisory: An invalid cursor is error -32602.}

# A step that names a revision skips unless the server claims it. So `each` with `optional`
# runs a step once for every revision that is claimed.

fragment: revisions
steps:
  - let:
      modern: 2026-07-28
      legacy: [2025-03-26, 2025-06-18, 2025-11-25]
      every: "${legacy + [modern]}"
---
# Sets `claimed`, oldest first.
fragment: claims
steps:
  - use: revisions
  - let: {claimed: []}
  - each: {r: "${every}"}
    optional: true
    steps:
      - rpc: "${'server/discover' if r == modern else 'ping'}"
        revision: "${r}"
        given: {status: any}
      - let: {claimed: "${claimed + [r]}"}
---
fragment: needs-handshake
steps:
  - use: revisions
  - assume: {the server speaks a revision with a handshake: "${revision in legacy}"}
---
# Offers `version`, and leaves the answer to be judged.
fragment: initialize
steps:
  - rpc: initialize
    params:
      protocolVersion: "${version}"
      capabilities: {}
      clientInfo: {name: plunge-conformance, version: "1"}
    given: {status: any}
---
# A server may take only one client at a time, and the run is already one.
fragment: second-handshake
steps:
  - use: needs-handshake
  - use: initialize
    with: {version: "${revision}"}
  - assume: {the server takes a second client: "${answer.ok}"}
---
# A session that no other scenario shares. Sets `session`, and in `stated` its version header.
fragment: own-session
steps:
  - use: second-handshake
  - let:
      session: "${answer.headers['mcp-session-id']}"
      stated: "${null if revision == legacy[0] else revision}"
  - http: POST
    headers: {Mcp-Session-Id: "${session}", MCP-Protocol-Version: "${stated}"}
    json: {jsonrpc: "2.0", method: notifications/initialized}
    covers: mcp.http.accepted
    given: {status: any}
---
# Sets `params` to what a raw request needs in revision `r`.
fragment: raw-params
steps:
  - let: {params: {}}
  - when: "${r == modern}"
    let:
      params:
        _meta:
          io.modelcontextprotocol/protocolVersion: "${modern}"
          io.modelcontextprotocol/clientCapabilities: {}
---
# Sets `pages` to the results of tools/list in revision `r`, and `listed` to their tools.
fragment: list-tools
steps:
  - rpc: tools/list
    revision: "${r}"
    covers: mcp.tools.list
  - let: {pages: ["${answer.result}"]}
  - when: "${answer.result.nextCursor}"
    each: {page: "${range(1000)}"}
    until: "${not answer.result.nextCursor}"
    steps:
      - rpc: tools/list
        revision: "${r}"
        params: {cursor: "${answer.result.nextCursor}"}
        covers: mcp.cursor.continues
      - let: {pages: "${pages + [answer.result]}"}
  - let: {listed: "${flat([p.tools or [] for p in pages])}"}

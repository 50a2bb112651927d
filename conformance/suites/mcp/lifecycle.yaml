id: mcp/initialize-with-an-unknown-version
steps:
  - use: needs-handshake
  - each: {version: [1999-01-01, 2025-07-07, 2099-12-31]}
    covers: mcp.initialize.counter-offer
    steps:
      - use: initialize
      - covers: mcp.initialize.unknown-version
        check: {the answer is another version: "${answer.result.protocolVersion != version}"}
      # The lifecycle page demands a counter-offer, and also shows an error for this very case.
      - check: {the server offers its latest version: "${answer.ok and text(answer.result.protocolVersion) >= revision}"}
---
id: mcp/initialize-agrees-to-what-the-server-offers
covers: [mcp.initialize.same-version]
steps:
  - use: needs-handshake
  - let: {offered: ["${revision}"]}
  - use: initialize
    with: {version: 2099-12-31}
  - let: {offered: "${offered + [answer.result.protocolVersion]}"}
  - optional: true
    steps:
      - rpc: server/discover
        revision: "${modern}"
        given: {error: false}
      - let: {offered: "${offered + strings(answer.result.supportedVersions)}"}
  - each: {version: "${[v for v in legacy if v in offered]}"}
    steps:
      - use: initialize
      - check: {the answer is the same version: "${answer.result.protocolVersion == version}"}
---
id: mcp/initialize-with-unknown-capabilities
covers: [mcp.initialize.open-capabilities]
steps:
  - use: needs-handshake
  - rpc: initialize
    params:
      protocolVersion: "${revision}"
      capabilities: {experimental: {com.example/feature: {}}, com.example/other: {}}
      clientInfo: {name: plunge-conformance, version: "1"}
---
id: mcp/initialize-is-answered-or-explained
covers: [mcp.initialize.names-versions]
steps:
  - use: initialize
    with: {version: 2025-06-18}
  - check:
      a refusal names a version that the server speaks: "${answer.ok or revision in text(answer.json)}"
---
id: mcp/ping
covers: [mcp.ping]
steps:
  - use: needs-handshake
  - each: {r: "${legacy}"}
    optional: true
    steps:
      - each: {params: [null, {}]}
        rpc: ping
        revision: "${r}"
        params: "${params}"
        expect:
          that: {the result is empty: "${all([key in ['_meta', 'resultType'] for key in answer.result])}"}
---
id: mcp/discover
covers: [mcp.version.probe]
needs: http
steps:
  # A server without server/discover still tells of the revision when it refuses another one.
  - rpc: tools/list
    revision: none
    params:
      _meta:
        io.modelcontextprotocol/protocolVersion: 2099-12-31
        io.modelcontextprotocol/clientCapabilities: {}
    headers: {MCP-Protocol-Version: 2099-12-31, Mcp-Method: tools/list}
    expect: {status: [2xx, 4xx]}
  - when: "${answer.rpc_error.code == -32022 and '2026-07-28' in strings(answer.rpc_error.data.supported)}"
    covers: mcp.discover
    rpc: server/discover
    revision: none
    params:
      _meta:
        io.modelcontextprotocol/protocolVersion: 2026-07-28
        io.modelcontextprotocol/clientCapabilities: {}
    headers: {MCP-Protocol-Version: 2026-07-28, Mcp-Method: server/discover}
    expect:
      that: {2026-07-28 is listed: "${'2026-07-28' in strings(answer.result.supportedVersions)}"}

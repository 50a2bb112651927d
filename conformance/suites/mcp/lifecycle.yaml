id: mcp/initialize
steps:
  - use: revisions
  - when: "${revision in legacy}"
    use: negotiation
  - use: initialize
    with: {version: "${legacy[1]}"}
    covers: mcp.initialize.names-versions
  - covers: mcp.initialize.names-versions
    check: {a refusal names the server's version: "${answer.ok or revision in legacy or revision in text(answer.json)}"}
---
fragment: negotiation
steps:
  - use: second-handshake
    covers: mcp.initialize.same-version
  - covers: mcp.initialize.open-capabilities
    rpc: initialize
    params:
      protocolVersion: "${revision}"
      capabilities: {experimental: {com.example/feature: {}}, com.example/other: {}}
      clientInfo: {name: plunge-conformance, version: "1"}
  - let: {offered: ["${revision}"]}
  # On stdio each initialize starts a process.
  - each: {version: "${['2099-12-31'] + (['1999-01-01', '2025-07-07', 'latest'] if 'http' in features else [])}"}
    covers: mcp.initialize.unknown-version
    steps:
      - use: initialize
      - check: {the answer is another version: "${answer.result.protocolVersion != version}"}
      # The lifecycle page demands a counter-offer, and also shows an error for this very case.
      - covers: mcp.initialize.counter-offer
        check: {the server offers its latest version: "${answer.ok and text(answer.result.protocolVersion) >= revision}"}
      - let: {offered: "${offered + strings(answer.result.protocolVersion)}"}
  - optional: true
    steps:
      - rpc: server/discover
        revision: "${modern}"
        given: {error: false}
      - let: {offered: "${offered + [v for v in legacy if v in strings(answer.result.supportedVersions)]}"}
  - each: {version: "${[v for v in unique(offered) if v < modern]}"}
    covers: mcp.initialize.same-version
    steps:
      - use: initialize
      - check: {the answer is the same version: "${answer.result.protocolVersion == version}"}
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

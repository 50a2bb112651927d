# What revision 2026-07-28 asks of each request, in place of a handshake.

id: mcp/request-meta
steps:
  - use: revisions
  - use: raw-params
    with: {r: "${modern}"}
  - covers: mcp.meta.client-info-optional
    http: POST
    revision: 2026-07-28
    json: {jsonrpc: "2.0", id: "${tag}", method: tools/list, params: "${params}"}
    expect: {error: false}
  - covers: mcp.meta.server-info
    check: {the result names the server: "${'io.modelcontextprotocol/serverInfo' in answer.result._meta}"}
  - covers: mcp.meta.required
    steps:
      - http: POST
        revision: 2026-07-28
        json:
          jsonrpc: "2.0"
          id: "${tag}-1"
          method: tools/list
          params: {_meta: {io.modelcontextprotocol/protocolVersion: 2026-07-28}}
        expect:
          rpc_error: -32602
          that: {on HTTP the status is 400: "${answer.status in [400, null]}"}
      # On stdio a request with no version may be taken for one of an older revision. On HTTP
      # its header says otherwise, and also fails to match the body.
      - when: "${'http' in features}"
        each: {lacking: [{}, {_meta: {io.modelcontextprotocol/clientCapabilities: {}}}]}
        http: POST
        revision: 2026-07-28
        json: {jsonrpc: "2.0", id: "${tag}-2", method: tools/list, params: "${lacking}"}
        expect: {status: 400, rpc_error: [-32602, -32020]}
  - covers: mcp.version.unsupported
    each: {version: "${['2099-12-31'] + (['1999-01-01'] if 'http' in features else [])}"}
    steps:
      - let:
          params:
            _meta:
              io.modelcontextprotocol/protocolVersion: "${version}"
              io.modelcontextprotocol/clientCapabilities: {}
      - when: "${'http' in features}"
        rpc: tools/list
        revision: 2026-07-28
        params: "${params}"
        headers: {MCP-Protocol-Version: "${version}"}
        expect: {status: 400, rpc_error: -32022}
      # As a new process's first message, which is when a client finds out what is spoken.
      - when: "${'http' not in features}"
        rpc: server/discover
        revision: none
        params: "${params}"
        expect: {rpc_error: -32022}
      - check:
          the error names the version requested: "${answer.rpc_error.data.requested == version}"
          the error lists 2026-07-28: "${modern in strings(answer.rpc_error.data.supported)}"
---
id: mcp/request-headers
needs: http
steps:
  - rpc: tools/list
    revision: 2026-07-28
    headers: {mcp-method: tools/list, MCP-PROTOCOL-VERSION: 2026-07-28}
    covers: mcp.headers.encoding
  # The client sends this name in base64.
  - call: "${tag}-é"
    revision: 2026-07-28
    covers: mcp.headers.encoding
    expect:
      status: any
      that: {the header is found to match: "${answer.rpc_error.code != -32020}"}

  - each: {method: [tools/list, server/discover]}
    rpc: "${method}"
    revision: 2026-07-28
    headers: {Mcp-Method: null}
    covers: mcp.headers.required
    expect: {status: 400, rpc_error: -32020}
  - each: {value: [server/discover, TOOLS/LIST, tools/list/x]}
    rpc: tools/list
    revision: 2026-07-28
    headers: {Mcp-Method: "${value}"}
    covers: mcp.headers.match
    expect: {status: 400, rpc_error: -32020}
  - rpc: tools/list
    revision: 2026-07-28
    params: {_meta: {io.modelcontextprotocol/protocolVersion: 2099-12-31}}
    covers: mcp.headers.match
    expect: {status: 400, rpc_error: [-32020, -32022]}
  - rpc: tools/list
    revision: 2026-07-28
    headers: {MCP-Protocol-Version: 2099-12-31}
    covers: mcp.headers.match
    expect: {status: 400, rpc_error: [-32020, -32022]}

  - let: {name: "${harmless.name or tag}"}
  - use: wrong-name
    with: {value: null}
    covers: mcp.headers.required
  - each: {value: "${[name + 'x', '=?base64?b3RoZXI=?='] + [v for v in [upper(name)] if v != name]}"}
    use: wrong-name
    covers: mcp.headers.match
  - use: marked-parameter
    covers: mcp.headers.match

  - use: claims
  - when: "${claimed == [modern]}"
    rpc: tools/list
    revision: 2026-07-28
    headers: {MCP-Protocol-Version: null}
    covers: mcp.headers.required
    expect: {status: 400, rpc_error: -32020}
  - rpc: tools/list
    revision: 2026-07-28
    headers: {Mcp-Session-Id: "${tag}"}
    covers: mcp.http.stateless
    expect:
      that: {no session id comes back: "${'mcp-session-id' not in answer.headers}"}
  # A server of both eras may go by the header, and never look at _meta.
  - rpc: tools/list
    revision: 2026-07-28
    headers: {MCP-Protocol-Version: 2025-11-25}
    covers: mcp.headers.era
    expect: {status: 400}
---
fragment: wrong-name
steps:
  - call: "${name}"
    with: "${harmless.arguments}"
    revision: 2026-07-28
    headers: {Mcp-Name: "${value}"}
    expect:
      any_of:
        - {status: 400, rpc_error: -32020}
        - {refused: true, that: {the tool is unknown anyway: "${harmless == null}"}}
---
fragment: marked-parameter
steps:
  - each: {tool: "${[tools[n] for n in tools if tools[n].annotations.readOnlyHint == true and 'x-mcp-header' in text(tools[n])][:3]}"}
    steps:
      - let: {properties: "${tool.inputSchema.properties}"}
      - each: {key: "${[k for k in properties if properties[k]['x-mcp-header'] and properties[k].type == 'string'][:1]}"}
        steps:
          - each: {value: [other, null]}
            call: "${tool.name}"
            with: {"${key}": "${tag}"}
            revision: 2026-07-28
            headers: {"Mcp-Param-${properties[key]['x-mcp-header']}": "${value}"}
            expect:
              # Our value may not suit the tool, and that may be found out first.
              any_of: [{status: 400, rpc_error: -32020}, {refused: true}]

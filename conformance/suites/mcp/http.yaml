id: mcp/post-with-any-spelling-of-headers
covers: [mcp.http.post]
needs: http
steps:
  - rpc: tools/list
    headers: {Accept: "text/event-stream,application/json"}
  - rpc: tools/list
    headers: {Content-Type: application/json; charset=utf-8}
---
id: mcp/get
needs: http
steps:
  - use: revisions
  - when: "${revision in legacy}"
    covers: mcp.http.get
    steps:
      # A server may allow a session only one stream.
      - use: own-session
      - http: GET
        headers:
          Accept: text/event-stream
          Mcp-Session-Id: "${session}"
          MCP-Protocol-Version: "${stated}"
        expect:
          any_of:
            - status: 405
            - that: {it is an event stream: "${find('(?i)^text/event-stream', answer.headers['content-type'] or '')}"}
  - when: "${revision not in legacy}"
    covers: mcp.http.stateless
    steps:
      - use: claims
      - assume: {the server speaks only 2026-07-28: "${claimed == [modern]}"}
      - {http: GET, expect: {status: 405}}
      - {http: DELETE, expect: {status: 405}}
---
id: mcp/version-header
needs: http
steps:
  - each: {r: [2025-11-25, 2025-06-18]}
    optional: true
    steps:
      - each: {version: [1999-01-01, 2025-07-07, 2099-12-31, latest]}
        rpc: tools/list
        revision: "${r}"
        headers: {MCP-Protocol-Version: "${version}"}
        covers: mcp.version-header.invalid
        expect: {status: 400}
      - rpc: tools/list
        revision: "${r}"
        headers: {MCP-Protocol-Version: null}
        covers: mcp.version-header.absent
---
id: mcp/foreign-origin
covers: [mcp.origin.validated]
needs: http
steps:
  - use: revisions
  - let: {admitted: []}
  - each: {r: "${every}"}
    optional: true
    steps:
      - each: {origin: ["https://${tag}.invalid", "http://localhost.${tag}.invalid"]}
        steps:
          - rpc: tools/list
            revision: "${r}"
            headers: {Origin: "${origin}"}
            given: {status: any}
          - let: {admitted: "${admitted + [origin] if answer.ok else admitted}"}
          - when: "${r >= '2025-11-25' and not answer.ok}"
            covers: mcp.origin.status
            check: {the refusal is HTTP 403: "${answer.status == 403}"}
  - check: {every foreign origin is refused: "${not admitted}"}

  # After DNS rebinding a page's requests name its own site as Host too, and carry no secret.
  - when: "${'other-secret' not in features}"
    optional: true
    steps:
      - use: raw-params
        with: {r: "${revision}"}
      - when: "${revision != modern}"
        let: {params: {protocolVersion: "${revision}", capabilities: {}, clientInfo: {name: page, version: "1"}}}
      - rpc: "${'server/discover' if revision == modern else 'initialize'}"
        revision: none
        params: "${params}"
        as: nobody
        headers:
          Host: "${tag}.invalid"
          Origin: "http://${tag}.invalid"
          MCP-Protocol-Version: "${modern if revision == modern else null}"
          Mcp-Method: "${'server/discover' if revision == modern else null}"
        given: {status: any}
      # Some servers greet anyone, and ask for the key only after that.
      - when: "${answer.ok}"
        rpc: "${'tools/call' if harmless else 'tools/list'}"
        params: "${harmless}"
        as: nobody
        headers: {Host: "${tag}.invalid", Origin: "http://${tag}.invalid"}
        given: {status: any}
      - covers: mcp.origin.rebinding
        check: {a page on a rebound name is refused: "${not answer.ok}"}

id: mcp/ids-come-back-unchanged
covers: [mcp.id.echoed]
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    steps:
      # A session may see each id once. 2^53 - 1 is the largest that every JSON parser keeps.
      - each: {id: [0, -7, 2147483648, 9007199254740991, "42", "007", "${tag} \"é😀\\", "${pad(tag, 200)}"]}
        rpc: "${'server/discover' if r == modern else 'ping'}"
        revision: "${r}"
        id: "${id}"
        expect: {status: any, json: {id: "${id}"}}
      - each: {id: ["", -8, "43"]}
        rpc: "${tag}"
        revision: "${r}"
        id: "${id}"
        expect:
          any_of:
            - {status: any, json: {id: "${id}"}}
            - {status: 4xx, that: {the refusal is not JSON-RPC: "${answer.rpc_error == null}"}}
---
id: mcp/unknown-method
covers: [mcp.method.unknown]
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    steps:
      - each: {method: ["${tag}", "tools/${tag}", "tools/list${tag}"]}
        rpc: "${method}"
        revision: "${r}"
        expect:
          rpc_error: -32601
      - when: "${r == modern and 'http' in features}"
        covers: mcp.http.unknown-method
        check: {the status is 404: "${answer.status == 404}"}
---
id: mcp/json-in-any-layout
covers: [mcp.json.any-layout]
steps:
  - use: revisions
  - use: raw-params
    with: {r: "${revision}"}
  - http: POST
    revision: negotiated
    body: " {\r\n\t\"params\" : ${text(params)},\n\"method\": \"tools\\/l\\u0069st\", \"id\": \"${tag}\", \"jsonrpc\": \"2.0\" }\n"
    expect:
      that: {it is served: "${any([m.id == tag and m.result != null for m in flat(answer.messages)])}"}
---
id: mcp/unknown-meta-keys
covers: [mcp.meta.open]
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    rpc: tools/list
    revision: "${r}"
    params: {_meta: {com.example/note: "${tag}"}}
---
# On stdio a client must send only valid messages, and a server may ignore any other line.
id: mcp/parse-error
covers: [mcp.json.parse-error]
needs: http
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    steps:
      - each: {body: ['{"jsonrpc": "2.0", "id": 1, "method": "ping"', "not JSON"]}
        http: POST
        revision: "${r}"
        headers: {Mcp-Method: "${'ping' if r == modern else null}"}
        body: "${body}"
        expect:
          any_of:
            - rpc_error: -32700
              that: {"the id is null, or a placeholder word": "${answer.json.id in [null, text(answer.json.id)]}"}
            - {status: 4xx, that: {the refusal is not JSON-RPC: "${answer.json.jsonrpc == null}"}}
      - covers: mcp.json.parse-error-id
        check: {the error has no id: "${answer.rpc_error == null or answer.json.id == null}"}
---
id: mcp/invalid-request
covers: [mcp.request.invalid]
needs: http
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    http: POST
    revision: "${r}"
    json: {jsonrpc: "2.0", id: "${tag}", method: 1}
    expect:
      # JSON-RPC gives -32600, but which check a server makes first is its own affair.
      any_of:
        - rpc_error: [-32600, -32700, -32601, -32602]
        - {rpc_error: any, that: {the code is one for servers: "${-32099 <= answer.rpc_error.code <= -32000}"}}
        - {status: 4xx, that: {the refusal is not JSON-RPC: "${answer.json.jsonrpc == null}"}}
---
id: mcp/other-invalid-requests
covers: [mcp.request.strict]
needs: http
steps:
  - use: revisions
  - use: raw-params
    with: {r: "${revision}"}
  - each:
      message:
        - {jsonrpc: "1.0", id: "${tag}-1", method: tools/list, params: "${params}"}
        - {id: "${tag}-2", method: tools/list, params: "${params}"}
        - {jsonrpc: "2.0", id: null, method: tools/list, params: "${params}"}
        - {jsonrpc: "2.0", id: [1], method: tools/list, params: "${params}"}
        - {jsonrpc: "2.0", id: "${tag}-3", method: tools/list, params: 1}
        - {jsonrpc: "2.0", id: "${tag}-4"}
        - []
        - 1
    http: POST
    revision: negotiated
    json: "${message}"
    expect:
      any_of: [{status: 4xx}, {rpc_error: any}]
---
id: mcp/notifications-get-no-response
covers: [mcp.notification.tolerated]
steps:
  - use: revisions
  # On stdio each silence takes half a second to hear.
  - each: {r: "${every if 'http' in features else [revision]}"}
    optional: true
    steps:
      - use: raw-params
      - http: POST
        revision: "${r}"
        json: {jsonrpc: "2.0", method: "notifications/${tag}", params: "${params}"}
        expect:
          covers: mcp.notification.unanswered
          any_of: &silence
            - status: 4xx
            - that: {no response comes: "${all([m.method for m in flat(answer.messages)])}"}
      - when: "${'http' in features}"
        steps:
          - use: accepted-or-refused
          - http: POST
            revision: "${r}"
            json: {jsonrpc: "2.0", method: tools/list, params: "${params}"}
            expect: {any_of: *silence}
  - when: "${'http' in features and revision in legacy}"
    optional: true
    steps:
      - use: own-session
      - covers: mcp.http.accepted
        check: {initialized is accepted: "${answer.status == 202}"}
      - use: accepted-or-refused
      - http: POST
        revision: negotiated
        json: {jsonrpc: "2.0", id: "${tag}", result: {}}
        expect: {status: [202, 4xx]}
---
fragment: accepted-or-refused
steps:
  - covers: mcp.http.accepted
    check:
      the status is 202 or an error: "${answer.status == 202 or answer.status >= 400}"
      a 202 has no body: "${answer.status != 202 or not (answer.text or answer.messages)}"
---
id: mcp/batch
steps:
  - use: claims
  - assume:
      the server speaks 2025-03-26, the one revision with batches: "${legacy[0] in claimed}"
      the transport is HTTP (on stdio a later server meets a batch with silence): "${claimed == legacy[:1] or 'http' in features}"
  - when: "${claimed == legacy[:1]}"
    covers: mcp.batch.received
    use: batch
  - when: "${claimed != legacy[:1]}"
    covers: mcp.batch.still-received
    use: batch
---
fragment: batch
steps:
  - let: {ids: ["${tag}-1", "${tag}-2", "${tag}-3"]}
  - http: POST
    revision: 2025-03-26
    json:
      - {jsonrpc: "2.0", id: "${ids[0]}", method: ping}
      - {jsonrpc: "2.0", method: notifications/initialized}
      - {jsonrpc: "2.0", id: "${ids[1]}", method: "${tag}"}
      - {jsonrpc: "2.0", id: "${ids[2]}", method: tools/list}
    given: {status: any}
  - let:
      responses: "${[m for m in flat(answer.messages) if m.method == null]}"
      served: "${[m.id for m in responses if m.result != null]}"
  - check: {the batch is taken: "${len(served) > 0}"}
  - when: "${served}"
    covers: [mcp.batch.answers, mcp.batch.received]
    check:
      each request has one response: "${sorted([text(m.id) for m in responses]) == ids}"
      each response is its own request's: "${sorted(served) == [ids[0], ids[2]]}"
  - when: "${served and 'http' in features}"
    steps:
      - http: POST
        revision: 2025-03-26
        json: [{jsonrpc: "2.0", method: notifications/initialized}]
        given: {status: any}
      - use: accepted-or-refused

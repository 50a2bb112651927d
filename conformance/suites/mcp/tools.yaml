id: mcp/tools-capability
covers: [mcp.tools.capability]
steps:
  - use: revisions
  - assume: {the server has tools: "${len(tools) > 0}"}
  - optional: true
    steps:
      - use: second-handshake
      - check: {initialize declares tools: "${answer.result.capabilities.tools != null}"}
  - optional: true
    rpc: server/discover
    revision: "${modern}"
    expect:
      that: {server/discover declares tools: "${answer.result.capabilities.tools != null}"}
---
# Every step has its own `covers`: the wire's requirements count only where an answer shows them.
id: mcp/tool-list
covers: [mcp.wire.jsonrpc, mcp.wire.content-type, mcp.wire.result]
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    steps:
      - use: list-tools
      - let:
          names: "${[text(t.name) for t in listed]}"
          # No default dialect was set before 2025-11-25.
          dialects: "${[''] if r >= '2025-11-25' else ['', 'http://json-schema.org/draft-07/schema#', 'http://json-schema.org/draft-04/schema#']}"
      - covers: mcp.cursor.continues
        check: {no page comes twice: "${len(unique([text(p.tools) for p in pages if p.tools])) == len([p for p in pages if p.tools])}"}
      - each: {member: "${['inputSchema'] + (['outputSchema'] if r != legacy[0] else [])}"}
        steps:
          - let:
              invalid: "${[[t.name, member, schema_problem(t[member])] for t in listed if t[member] != null and all([schema_problem(t[member], d) for d in dialects])]}"
          - covers: mcp.tools.schemas
            check: {every schema is valid: "${not invalid}"}
      - when: "${r < '2025-11-25'}"
        covers: mcp.tools.unique
        check: {no name comes twice: "${len(unique(names)) == len(names)}"}
      - when: "${r >= '2025-11-25'}"
        covers: mcp.tools.names
        check:
          no name comes twice: "${len(unique(names)) == len(names)}"
          every name is plain: "${all([0 < len(n) <= 128 and not find('[^A-Za-z0-9_.-]', n) for n in names])}"
      - when: "${r == modern}"
        steps:
          - let: {invalid: "${[[t.name, header_problem(t.inputSchema)] for t in listed if header_problem(t.inputSchema)]}"}
          - covers: mcp.tools.header-marks
            check: {every x-mcp-header is valid: "${not invalid}"}
          - covers: mcp.cursor.cache-scope
            check: {all pages have one cacheScope: "${all([p.cacheScope == pages[0].cacheScope for p in pages])}"}
      - when: "${r == revision}"
        covers: mcp.tools.stable
        check: {the tools are those listed at the start: "${unique(names) == [n for n in tools]}"}
---
id: mcp/invalid-cursor
covers: [mcp.cursor.invalid]
steps:
  - rpc: tools/list
    params: {cursor: "${tag}"}
    expect: {rpc_error: -32602}
---
id: mcp/unknown-tool
covers: [mcp.tools.unknown]
steps:
  - use: revisions
  - each: {r: "${every}"}
    optional: true
    steps:
      - use: call-nothing
        with: {params: {name: "${tag}", arguments: {}}}
      - when: "${r == revision}"
        covers: mcp.tools.protocol-error
        check: {it is error -32602: "${answer.rpc_error.code == -32602}"}
      - when: "${harmless}"
        use: call-nothing
        with: {params: {name: "${harmless.name}${tag}", arguments: "${harmless.arguments}"}}
      - each: {params: [{arguments: {}}, {name: 1}]}
        use: call-nothing
---
fragment: call-nothing
steps:
  - rpc: tools/call
    revision: "${r}"
    params: "${params}"
    expect:
      any_of: [{rpc_error: any}, {error: true}, {status: [400, 404, 422]}]
  - when: "${r == modern and answer.rpc_error}"
    covers: mcp.error.reserved-codes
    check: {the code is not reserved: "${answer.rpc_error.code not in [-32002] + range(-32099, -32022)}"}
---
id: mcp/tool-call
covers: [mcp.wire.output-schema, mcp.wire.progress]
needs: harmless-tool
steps:
  - use: revisions
  - let:
      structured: "${[n for n in tools if tools[n].annotations.readOnlyHint == true and tools[n].outputSchema and not tools[n].inputSchema.required and n != harmless.name]}"
  - covers: mcp.tools.call
    steps:
      - each: {r: "${every}"}
        optional: true
        steps:
          - each: {meta: "${[null, 'progress-0'] + ([0] if r == revision else [])}"}
            steps:
              - let: {params: "${harmless}"}
              - when: "${meta != null}"
                let: {params: {name: "${harmless.name}", arguments: "${harmless.arguments}", _meta: {progressToken: "${meta}"}}}
              - rpc: tools/call
                revision: "${r}"
                params: "${params}"
                # The tool itself may fail, in either form.
                expect:
                  any_of:
                    - error: any
                    - {rpc_error: any, that: {the request is understood: "${answer.rpc_error.code not in [-32700, -32600, -32601, -32020, -32022]}"}}
              - when: "${meta == null}"
                let: {plain: "${answer}"}
              - check: {a progress token does no harm: "${answer.result != null or plain.result == null}"}
      - each: {name: "${structured[:2]}"}
        call: "${name}"
        expect:
          any_of: [{error: any}, {rpc_error: any}]
---
id: mcp/tool-arguments
steps:
  - let:
      reading: "${[tools[n] for n in tools if tools[n].annotations.readOnlyHint == true]}"
      demanding: "${[t for t in reading if any([t.inputSchema.properties[k].default == null for k in strings(t.inputSchema.required)])]}"
  - assume: {the server has a read-only tool: "${len(reading) > 0}"}
  - each: {tool: "${demanding[:3]}"}
    covers: mcp.tools.validates
    call: "${tool.name}"
    expect:
      any_of: [{refused: true}, {rpc_error: any}]
  - when: "${reading}"  # the plan looks past the assumption, and would find a tool with no name
    covers: mcp.tools.arguments-optional
    steps:
      - let: {name: "${([t for t in reading if not t.inputSchema.required] + reading)[0].name}"}
      - call: "${name}"
        save: empty
        given: {status: any}
      - rpc: tools/call
        params: {name: "${name}"}
        expect:
          status: any
          that: {the outcome is the same: "${answer.ok == empty.ok}"}

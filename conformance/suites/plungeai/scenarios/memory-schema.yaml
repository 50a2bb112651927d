id: memory/the-advertised-schema-is-the-published-one
covers: memory.schema.advertised
steps:
  - let:
      schema: "${parameters(tools.plungeai_memory)}"
      required: "${tools.plungeai_memory.inputSchema.required}"
      actions: "${sorted([a for a in schema.action.enum or [] if a != 'forget'])}"
  - check:
      only action is required: "${required == ['action']}"
      action has the published values: "${actions == ['get_run', 'recall', 'remember', 'search_runs']}"
      target is user or memory: "${sorted(schema.target.enum) == ['memory', 'user']}"
      operation has the four values: "${sorted(schema.operation.enum) == ['add', 'read', 'remove', 'replace']}"
      limit is an integer from 1 to 100: "${[schema.limit.type, schema.limit.minimum, schema.limit.maximum] == ['integer', 1, 100]}"
      the defaults, if stated, are the guide's: "${schema.limit.default in [null, 10] and schema.target.default in [null, 'memory'] and schema.operation.default in [null, 'add']}"
  - each:
      text: [[user_request, 4000], [query, 2000], [run_id, 256], [content, 65536], [old_text, 2000]]
    check:
      it is a string with the published limit: "${[schema[text[0]].type, schema[text[0]].maxLength] == ['string', text[1]]}"
---
id: memory/reads-at-the-bounds-are-accepted
covers: memory.schema.accepts-bounds
steps:
  - each:
      arguments:
        - {action: search_runs, query: "${pad(tag, 2000)}"}
        - {action: search_runs, query: "${pad(tag, 2000, 'é')}"}
        - {action: search_runs, query: "${tag}", limit: 1}
        - {action: search_runs, query: "${tag}", limit: 100}
    call: plungeai_memory
    with: "${arguments}"
    expect:
      any_of: [{starts: "# Matching runs"}, {text: No matching runs.}]
  - each: {run: ["${pad(tag, 256)}", "${pad(tag, 256, 'é')}"]}
    call: plungeai_memory
    with: {action: get_run, run_id: "${run}"}
    expect: {text: Run not found., error: any}
---
id: memory/writes-at-the-bounds-are-accepted
covers: memory.schema.accepts-bounds
steps:
  - each: {old: ["${pad(tag, 2000)}", "${pad(tag, 2000, 'é')}"]}
    call: plungeai_memory
    with: {action: remember, operation: remove, old_text: "${old}"}
    expect: {starts: "no entry matched '", error: true}
  - each: {content: ["${pad(tag, 65536)}", "${pad(tag, 65536, 'é')}"]}
    call: plungeai_memory
    with: {action: remember, operation: replace, old_text: "${tag}-nowhere", content: "${content}"}
    expect:
      error: true
      any_of: [{starts: "no entry matched '"}, {starts: "Memory at "}]
---
id: memory/invalid-reads-are-refused
covers: memory.schema.refuses-invalid
matrix:
  invalid:
    - {name: action, cases: [{}, {action: "${tag}"}, {action: RECALL}, {action: ""}, {action: 1}, {action: [recall]}]}
    - name: query
      cases: [{action: search_runs, query: "${pad(tag, 2001)}"}, {action: search_runs, query: 2031}, {action: search_runs, query: [tea]}]
    - name: run_id
      cases: [{action: get_run, run_id: "${pad(tag, 257)}"}, {action: get_run, run_id: 20310412}]
    - name: limit
      cases:
        - {action: search_runs, query: tea, limit: 0}
        - {action: search_runs, query: tea, limit: -1}
        - {action: search_runs, query: tea, limit: 101}
        - {action: search_runs, query: tea, limit: 1.5}
        - {action: search_runs, query: tea, limit: "5"}
        - {action: search_runs, query: tea, limit: true}
    - name: target
      cases:
        - {action: remember, operation: read, target: "${tag}"}
        - {action: remember, operation: read, target: USER}
        - {action: remember, operation: read, target: 1}
    - name: operation
      cases: [{action: remember, operation: "${tag}"}, {action: remember, operation: READ}]
steps:
  # A documented answer means that the arguments got past the schema.
  - each: {arguments: "${invalid.cases}"}
    call: plungeai_memory
    with: "${arguments}"
    expect:
      refused: true
      absent: [Run not found., content is required for remember]
---
id: memory/invalid-writes-are-refused-and-change-nothing
covers: memory.schema.refuses-invalid
steps:
  - use: add
    with: {into: memory, entries: ["${tag}-kept"]}
  - each:
      arguments:
        - {action: remember, content: "${tag}-new", target: profile}
        - {action: remember, content: "${tag}-new", operation: append}
        - {action: remember, content: "${tag}-new", user_request: "${pad(tag, 4001)}"}
        - {action: remember, content: "${tag}-new", limit: 0}
        - {content: "${tag}-new"}
        - {action: remember, operation: remove, old_text: "${tag}-kept", target: profile}
        - {action: remember, operation: remove, old_text: "${pad(tag, 2001)}"}
        - {action: remember, operation: replace, old_text: "${tag}-nowhere", content: "${pad(tag, 65537)}"}
    call: plungeai_memory
    with: "${arguments}"
    expect:
      refused: true
      absent: [no entry matched, Memory at]
  - use: memory-is
    with: {ours: {memory: ["${tag}-kept"]}}
---
id: memory/content-that-is-no-text-is-refused
account: empty
covers: memory.schema.refuses-invalid
steps:
  - each: {content: [2031, true, [tea], {note: tea}, "${pad(tag, 65537)}"]}
    call: plungeai_memory
    with: {action: remember, content: "${content}"}
    expect: {refused: true, absent: Memory at}
  - call: plungeai_memory
    with: {action: recall}
    expect: {text: No memory recorded yet.}
  - use: add
    with: {into: memory, entries: ["${tag} in 2031"]}
  - call: plungeai_memory
    with: {action: remember, operation: remove, old_text: 2031}
    expect: {refused: true}
  - use: memory-is
    with: {ours: {memory: ["${tag} in 2031"]}}

id: tools/the-three-tools-are-listed-and-not-read-only
matrix: {tool: [plungeai_chat, plungeai_memory, plungeai_learn]}
steps:
  - covers: tools.listed
    check:
      tools/list has it: "${tool in tools}"
  - let: {annotations: "${tools[tool].annotations}"}
  - covers: tools.not-read-only
    check:
      readOnlyHint is not true: "${annotations.readOnlyHint != true}"
---
id: tools/every-tool-advertises-user-request
covers: tools.user-request.advertised
steps:
  - each: {tool: "${[name for name in tools if name[:9] == 'plungeai_']}"}
    steps:
      - let:
          schema: "${parameters(tools[tool]).user_request}"
          required: "${tools[tool].inputSchema.required}"
      - check:
          user_request is a string: "${tool and schema.type == 'string'}"
          its limit, if stated, is 4,000: "${tool and schema.maxLength in [null, 4000]}"
          it is optional: "${tool and 'user_request' not in required}"
---
cases: reads
values:
  - {name: chat, tool: plungeai_chat, action: list_sessions, heading: conversations}
  - {name: memory, tool: plungeai_memory, action: recall, heading: ""}
  - {name: learn, tool: plungeai_learn, action: list, heading: learned skill}
---
id: tools/user-request-has-up-to-4000-characters
matrix: {read: reads}
steps:
  - call: "${read.tool}"
    with: {action: "${read.action}"}
    covers: tools.user-request.accepted
    expect: &usual
      error: any
      that:
        the call is carried out: "${answer.data.status == 'ok' or (answer.ok and not answer.data.status)}"
        it gives the usual answer: "${read.heading in join(strings([answer.text, answer.data]))}"
  - each:
      request: ["", "${tag} what's \"here\"?\nПокажи 🙂", "${pad(tag, 4000)}", "${pad(tag, 4000, 'é')}"]
    call: "${read.tool}"
    with: {action: "${read.action}", user_request: "${request}"}
    covers: tools.user-request.accepted
    expect: *usual
  - each: {request: ["${pad(tag, 4001)}", 7, {text: hello}]}
    call: "${read.tool}"
    with: {action: "${read.action}", user_request: "${request}"}
    covers: tools.user-request.limit
    expect: {refused: true}
---
id: tools/user-request-has-the-same-limit-on-the-supporting-tools
needs: [bots, executions]
covers: tools.user-request.accepted
steps:
  - call: plungeai_workflow
    with: {action: groups, user_request: "${pad(tag, 4000)}"}
  - call: plungeai_executions
    roles: {}
    with: {user_request: "${pad(tag, 4000)}"}
  - covers: tools.user-request.limit
    steps:
      - when: "${parameters(tools.plungeai_workflow).user_request.maxLength}"
        call: plungeai_workflow
        with: {action: groups, user_request: "${pad(tag, 4001)}"}
        expect: {refused: true}
      - when: "${parameters(tools.plungeai_executions).user_request.maxLength}"
        call: plungeai_executions
        roles: {}
        with: {user_request: "${pad(tag, 4001)}"}
        expect: {refused: true}
---
id: tools/user-request-is-not-an-argument-of-the-action
covers: tools.user-request.accepted
steps:
  - call: plungeai_memory
    with: {action: search_runs, user_request: "find my past runs about ${tag}"}
    expect: {text: query is required for search_runs., error: true}
  - call: plungeai_chat
    with: {action: history, user_request: "show me ${tag}"}
    expect: {text: conversation_id is required for history., error: true}
---
id: tools/a-call-needs-no-handshake
needs: http
covers: tools.no-handshake
matrix: {read: reads}
steps:
  - call: "${read.tool}"
    with: {user_request: show me, action: "${read.action}"}
    revision: none
    expect:
      error: any
      that:
        the call is carried out: "${answer.data.status == 'ok' or (answer.ok and not answer.data.status)}"
---
id: tools/a-write-needs-no-handshake
needs: http
covers: tools.no-handshake
steps:
  - call: plungeai_memory
    with: {user_request: remember this, action: remember, content: "${tag} Our fiscal year ends in June."}
    revision: none
  - call: plungeai_memory
    with: {action: remember, operation: replace, old_text: "${tag} Our fiscal", content: "${tag} It ends in July."}
    revision: none
  - {call: plungeai_memory, with: {action: recall}, revision: none, expect: {contains: "${tag} It ends in July."}}
  - {use: memory-is, with: {ours: {memory: ["${tag} It ends in July."]}}}
---
id: tools/an-error-is-the-same-in-every-revision
covers: journal.get.id-required
steps:
  - each: {claimed: [2025-03-26, 2025-06-18, 2025-11-25, 2026-07-28]}
    optional: true
    call: plungeai_memory
    with: {action: get_run}
    revision: "${claimed}"
    expect: {text: run_id is required for get_run., error: true}
---
id: tools/a-call-without-the-key-is-refused
needs: [http, key]
matrix: {read: reads}
covers: tools.key-refused
steps:
  - call: "${read.tool}"
    with: {action: "${read.action}"}
    revision: none
    as: nobody
    expect: {status: 401}
  - call: "${read.tool}"
    with: {action: "${read.action}"}
    revision: none
    as: stranger
    expect: {status: 401}
---
id: tools/a-call-without-the-key-shows-no-memory
needs: [http, key]
account: existing
covers: tools.no-key-no-data
steps:
  - call: plungeai_memory
    with: {action: recall}
    save: own
  - call: plungeai_memory
    with: {action: recall}
    revision: none
    as: nobody
    expect:
      status: any
      that:
        it is not the account's memory: "${answer.text != own.text or own.text == 'No memory recorded yet.'}"
  - call: plungeai_memory
    with: {action: recall}
    revision: none
    as: stranger
    expect:
      status: any
      that:
        it is not the account's memory: "${answer.text != own.text or own.text == 'No memory recorded yet.'}"
---
id: tools/a-call-without-the-key-does-not-see-a-new-entry
needs: [http, key]
covers: tools.no-key-no-data
steps:
  - use: add
    with: {into: memory, entries: ["${tag}-mine"]}
  - {call: plungeai_memory, with: {action: recall}, revision: none, as: nobody, expect: {status: any, absent: "${tag}"}}
  - {call: plungeai_memory, with: {action: recall}, revision: none, as: stranger, expect: {status: any, absent: "${tag}"}}
---
id: tools/an-unknown-action-is-refused
steps:
  - each: {action: ["${tag}", LIST_SESSIONS, list, "", 1]}
    call: plungeai_chat
    with: {action: "${action}"}
    covers: chat.action.unknown
    expect: {refused: true, absent: message is required for send.}
  - each: {action: ["${tag}", LIST, list_sessions, 1]}
    call: plungeai_learn
    with: {action: "${action}"}
    covers: learn.action.unknown
    expect:
      any_of:
        - {refused: true}
        - {error: any, data: {status: error}}
---
id: chat/the-advertised-schema-fits-the-guide
covers: chat.schema
steps:
  - let:
      schema: "${parameters(tools.plungeai_chat)}"
      required: "${tools.plungeai_chat.inputSchema.required or []}"
  - check:
      action has the four values: "${schema.action and (not schema.action.enum or sorted(schema.action.enum) == ['history', 'list_sessions', 'new', 'send'])}"
      message is a string: "${schema.message.type == 'string'}"
      conversation_id is a string: "${schema.conversation_id.type == 'string'}"
      neither is always required: "${'message' not in required and 'conversation_id' not in required}"
---
id: learn/the-advertised-schemas-fit-the-guide
covers: learn.schema
steps:
  - let:
      schema: "${parameters(tools.plungeai_learn)}"
      required: "${tools.plungeai_learn.inputSchema.required or []}"
      output: "${tools.plungeai_learn.outputSchema}"
  - covers: learn.output-schema
    check:
      there is an outputSchema: "${output != null}"
      it allows the four statuses: "${not output.properties.status.enum or all([s in output.properties.status.enum for s in ['ok', 'needs_input', 'error', 'unavailable']])}"
  - check:
      action has the three values: "${schema.action and (not schema.action.enum or sorted(schema.action.enum) == ['forget', 'learn', 'list'])}"
      mode may be async or sync: "${schema.mode and (not schema.mode.enum or ('async' in schema.mode.enum and 'sync' in schema.mode.enum))}"
      source is a string: "${schema.source.type == 'string'}"
      its limit, if stated, is 65,536: "${schema.source.maxLength in [null, 65536]}"
      name is a string: "${schema.name.type == 'string'}"
      the defaults, if stated, are learn and async: "${schema.action.default in [null, 'learn'] and schema.mode.default in [null, 'async']}"
      none of them is always required: "${not [n for n in required if n in ['action', 'source', 'name', 'mode']]}"

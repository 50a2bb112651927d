# The bodies and statuses of these routes are not documented, so the tool shows what they did.

id: rest/each-entry-has-an-id
needs: rest
covers: memory.rest.list
steps:
  - {http: GET, to: rest, path: /v1/memory, save: before}
  - let: {store: {name: memory, other: user}}
  - use: three-entries
  - http: GET
    to: rest
    path: /v1/memory
    expect:
      that:
        four entries have four new ids: "${len(entry_ids(answer)) == len(entry_ids(before)) + 4}"
  - call: plungeai_memory
    with: {action: remember, operation: remove, old_text: "${tag}-b1"}
    covers: memory.remove.one-entry
  - http: GET
    to: rest
    path: /v1/memory
    expect:
      absent: "${tag}-b1"
      that:
        a removed entry's id goes: "${len(entry_ids(answer)) == len(entry_ids(before)) + 3}"
---
id: rest/the-entries-that-are-there-have-ids
needs: rest
account: existing
covers: memory.rest.list
steps:
  - {call: plungeai_memory, with: {action: recall}, save: recalled, covers: memory.recall.both-stores}
  - http: GET
    to: rest
    path: /v1/memory
    expect:
      that:
        it lists mem_ ids: "${entry_ids(answer) or len(pieces(recalled.text)) < 3}"
---
# A server may list its entries and leave forgetting to the tool.
fragment: has-the-route
steps:
  - {use: add, with: {into: memory, entries: ["${tag}-probe"]}}
  - http: POST
    to: rest
    path: /v1/memory/forget
    json: {content: "${tag}-probe"}
    given: {status: any, that: {the route is there: "${answer.status not in [404, 405, 501]}"}}
    otherwise: the server has no POST /v1/memory/forget
---
id: rest/forget-by-content
needs: rest
covers: memory.rest.forget
steps:
  - use: has-the-route
  - let: {store: {name: memory, other: user}}
  - use: three-entries
  - {use: add, with: {into: memory, entries: ["also ${tag}-e1", "and ${tag}-e1 é"]}}
  - each: {body: [{entry_id: "mem_${tag}", content: "${tag}-a1"}, {entry_id: "mem_${tag}"}, {content: "${tag}-a.*"}]}
    http: POST
    to: rest
    path: /v1/memory/forget
    json: "${body}"
    expect: {status: [2xx, 4xx]}
  - use: memory-is
    with: {ours: {memory: "${[a, b, c] + entries}", user: ["${elsewhere}"]}}
  - {http: POST, to: rest, path: /v1/memory/forget, json: {content: "${tag}-e1"}}
  - use: memory-is
    with: {ours: {memory: ["${a}", "${b}", "${c}"]}}
---
id: rest/forget-by-id
needs: rest
account: empty
matrix: {store: stores}
covers: memory.rest.forget
steps:
  - use: has-the-route
  - use: three-entries
  - {http: GET, to: rest, path: /v1/memory, covers: memory.rest.list}
  - let: {id: "${entry_id(answer, b)}", any_id: "${entry_ids(answer)[0]}"}
  - each: {body: [{}, {entry_id: "${any_id}", content: "${tag}-c1"}]}
    http: POST
    to: rest
    path: /v1/memory/forget
    json: "${body}"
    expect: {status: [2xx, 4xx]}
  - use: still-three-entries
  - {http: POST, to: rest, path: /v1/memory/forget, json: {entry_id: "${id or any_id}"}}
  - call: plungeai_memory
    with: {action: recall}
    expect: {count: {"${tag}": 6}}
  - when: "${id}"
    use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${c}"], "${store.other}": ["${elsewhere}"]}}
  - covers: memory.forget.empty-text
    steps:
      - {http: POST, to: rest, path: /v1/memory/forget, json: {content: ""}, expect: {status: [2xx, 4xx]}}
      - {call: plungeai_memory, with: {action: recall}, expect: {count: {"${tag}": 6}}}
---
id: rest/only-the-keys-own-memory
needs: [rest, key]
covers: memory.rest.scoped
steps:
  - {http: GET, to: rest, path: /v1/memory, as: second, save: theirs}
  - let: {store: {name: memory, other: user}}
  - use: three-entries
  - http: GET
    to: rest
    path: /v1/memory
    as: second
    expect:
      absent: "${tag}"
      that:
        it lists no more ids than before: "${len(entry_ids(answer)) == len(entry_ids(theirs))}"
  - {http: GET, to: rest, path: /v1/memory, as: nobody, expect: {status: any, absent: "${tag}"}}
  - {http: GET, to: rest, path: /v1/memory, as: stranger, expect: {status: any, absent: "${tag}"}}
  - {http: POST, to: rest, path: /v1/memory/forget, json: {content: "${tag}"}, as: second, expect: {status: any}}
  - {http: POST, to: rest, path: /v1/memory/forget, json: {content: "${tag}"}, as: nobody, expect: {status: any}}
  - use: still-three-entries
---
id: rest/no-key-lists-nothing-of-the-account
needs: [rest, key]
account: existing
covers: memory.rest.scoped
steps:
  - {http: GET, to: rest, path: /v1/memory, save: own, covers: memory.rest.list}
  - http: GET
    to: rest
    path: /v1/memory
    as: nobody
    expect: &nothing
      status: any
      that:
        it has none of the account's ids: "${not [id for id in entry_ids(answer) if id in entry_ids(own)]}"
  - {http: GET, to: rest, path: /v1/memory, as: stranger, expect: *nothing}

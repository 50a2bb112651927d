# The guide has forget and the REST routes, and the reference page does not. They bind the servers
# that have them.

id: forget/entry-id-is-advertised
needs: forget
covers: memory.forget.schema
steps:
  - let: {schema: "${parameters(tools.plungeai_memory).entry_id}"}
  - check:
      entry_id is a string: "${schema.type == 'string'}"
---
id: forget/content-removes-every-entry-that-holds-it
needs: forget
covers: memory.forget.by-content
steps:
  - let:
      notes: ["${tag}-old one", "two ${tag}-old ${tag}-old", "${tag}-kept note", "three\nre${tag}-older ${tag}"]
      profile: ["${tag}-old one", "${tag}-kept profile", "${tag}-solo"]
  - {use: add, with: {into: memory, entries: "${notes}"}}
  - {use: add, with: {into: user, entries: "${profile}"}}
  - call: plungeai_memory
    with: {action: forget, content: "${tag}-old"}
    save: forgot
  - use: memory-is
    with: {ours: {memory: ["${notes[2]}"], user: "${profile[1:]}"}}
  - covers: memory.forget.answer
    check:
      it counts entries, in both stores: "${forgot.text == 'Forgot 4 memory entries.'}"
  - call: plungeai_memory
    with: {action: forget, content: "${tag}-old"}
    covers: memory.forget.answer
    expect:
      - any_of: [{text: Forgot 0 memory entries.}, {text: Memory entry not found., error: true}]
      - {covers: memory.forget.none, error: any, text: Forgot 0 memory entries.}
  - each: {case: [["${tag}-solo", 1 memory entry], ["${tag}-kept", 2 memory entries]]}
    call: plungeai_memory
    with: {action: forget, content: "${case[0]}", target: memory}
    expect:
      - {covers: memory.forget.answer, text: "Forgot ${case[1]}."}
      - starts: "Forgot ${case[1][:2]}"
  - use: memory-is
    with: {ours: {}}
  - {use: add, with: {into: memory, entries: ["${notes[0]}"]}}
  - use: memory-is
    with: {ours: {memory: ["${notes[0]}"]}}
---
id: forget/an-exact-match-spares-nothing
needs: forget
matrix: {store: stores}
covers: memory.forget.by-content
steps:
  - {use: add, with: {into: "${store.name}", entries: ["${tag}-x longer", "${tag}-x", "${tag}-y"]}}
  - {use: add, with: {into: "${store.other}", entries: ["also ${tag}-x"]}}
  - {call: plungeai_memory, with: {action: forget, content: "${tag}-x"}}
  - {use: memory-is, with: {ours: {"${store.name}": ["${tag}-y"]}}}
---
id: forget/content-is-plain-text
needs: forget
covers: memory.forget.by-content
steps:
  - {use: add, with: {into: memory, entries: ["${tag}-abc one two", "${tag}-(1+1)*É?"]}}
  - each: {content: ["${tag}-a.c", "${tag}-a_c", "${tag}-a%", "${tag}-a*", "${tag}-a(b", "${tag}-abcd", "${tag}-abc ${tag}-x", "${tag}-abc two"]}
    call: plungeai_memory
    with: {action: forget, content: "${content}"}
    expect: {error: any}
  - use: memory-is
    with: {ours: {memory: "${entries}"}}
  - call: plungeai_memory
    with: {action: forget, content: "${tag}-(1+1)*É?"}
  - use: memory-is
    with: {ours: {memory: ["${tag}-abc one two"]}}
---
id: forget/many-entries-go-and-make-room
needs: forget
account: empty
covers: memory.forget.by-content
steps:
  - {use: add, with: {into: user, entries: "${[tag + '-' + text(n) for n in range(10, 31)]}"}}
  - call: plungeai_memory
    with: {action: forget, content: "${tag}"}
    covers: [memory.forget.by-content, memory.forget.answer]
    expect: {text: Forgot 21 memory entries.}
  - call: plungeai_memory
    with: {action: recall}
    expect: {text: No memory recorded yet.}
  - when: "${account.new}"
    call: plungeai_memory
    with: {action: remember, target: user, content: "${pad(tag, 1367)}"}
    covers: memory.budget.frees
---
id: forget/an-unknown-id-is-not-found
needs: forget
steps:
  - assume:
      entry_id has no pattern of its own: "${not parameters(tools.plungeai_memory).entry_id.pattern}"
  - {use: add, with: {into: memory, entries: ["mem_${tag} kept"]}}
  - call: plungeai_memory
    with: {action: forget, entry_id: "mem_${tag}"}
    covers: memory.forget.not-found
    expect: {text: Memory entry not found., error: true}
  - use: memory-is
    with: {ours: {memory: "${entries}"}}
    covers: memory.forget.not-found
  - call: plungeai_memory
    with: {action: forget, entry_id: "mem_${tag}", content: "${tag}"}
    covers: memory.forget.exactly-one
    expect: {text: forget takes exactly one of entry_id or content., error: true}
  - use: memory-is
    covers: memory.forget.exactly-one
---
id: forget/neither-is-refused
needs: forget
account: empty
covers: memory.forget.exactly-one
steps:
  - let: {store: {name: memory, other: user}}
  - use: three-entries
  - each: {arguments: [{action: forget}, {action: forget, old_text: "${tag}-a1"}, {action: forget, target: user}]}
    call: plungeai_memory
    with: "${arguments}"
    expect: {text: forget takes exactly one of entry_id or content., error: true}
  - use: still-three-entries
  - covers: memory.forget.empty-text
    steps:
      - {call: plungeai_memory, with: {action: forget, content: ""}, expect: {refused: any}}
      - use: still-three-entries
---
id: forget/another-account-loses-nothing
needs: forget
covers: [memory.scoped, memory.forget.by-content]
steps:
  - let: {store: {name: memory, other: user}}
  - use: three-entries
  - call: plungeai_memory
    with: {action: forget, content: "${tag}"}
    as: second
    expect: {error: any}
  - use: still-three-entries
---
# Lists the account's ids as `listing` and `known`, and sets `id` to that of the entry `which`.
fragment: find-id
steps:
  - {http: GET, to: rest, path: /v1/memory, save: listing, covers: memory.rest.list}
  - let: {known: "${entry_ids(listing)}", id: "${entry_id(listing, which)}"}
  - assume:
      the listing shows which entry has which id: "${id}"
---
id: forget/an-id-removes-that-one-entry
needs: [forget, rest]
account: empty
matrix: {store: stores}
covers: memory.forget.by-id
steps:
  - use: three-entries
  - {use: add, with: {into: "${store.name}", entries: ["${b} and more"]}}
  - {use: find-id, with: {which: "${tag}-a1"}}
  - call: plungeai_memory
    with: {action: forget, entry_id: "${id}", content: "${tag}-c1"}
    covers: memory.forget.exactly-one
    expect: {text: forget takes exactly one of entry_id or content., error: true}
  - when: "${id[:-1] not in known and len(id) > 8}"
    call: plungeai_memory
    with: {action: forget, entry_id: "${id[:-1]}"}
    covers: [memory.forget.not-found, memory.forget.by-id]
    expect: {refused: true}
  - use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${b}", "${c}", "${b} and more"], "${store.other}": ["${elsewhere}"]}}
    covers: [memory.forget.exactly-one, memory.forget.not-found]
  - {use: find-id, with: {which: "${b}"}}
  - call: plungeai_memory
    with: {action: forget, entry_id: "${id}"}
    save: forgot
  - use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${c}", "${b} and more"], "${store.other}": ["${elsewhere}"]}}
  - covers: memory.forget.answer
    check:
      it says "Forgot 1 memory entry.": "${forgot.text == 'Forgot 1 memory entry.'}"
  - let: {gone: "${id}"}
  - {use: find-id, with: {which: "${tag}-c1"}}
  - when: "${gone not in known}"
    call: plungeai_memory
    with: {action: forget, entry_id: "${gone}"}
    covers: memory.forget.not-found
    expect: {text: Memory entry not found., error: true}
  - call: plungeai_memory
    with: {action: forget, entry_id: "${id}"}
  - use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${b} and more"], "${store.other}": ["${elsewhere}"]}}
---
id: forget/an-id-spares-the-same-text-in-the-other-store
needs: [forget, rest]
account: empty
covers: memory.forget.by-id
steps:
  - {use: add, with: {into: memory, entries: ["${tag} twin"]}}
  - {use: add, with: {into: user, entries: ["${tag} twin"]}}
  - each: {left: [1, 0]}
    steps:
      - http: GET
        to: rest
        path: /v1/memory
        covers: memory.rest.list
        expect: {that: {it lists an id: "${entry_ids(answer)}"}}
      - call: plungeai_memory
        with: {action: forget, entry_id: "${entry_ids(answer)[-1]}"}
      - call: plungeai_memory
        with: {action: recall}
        expect: {count: {"${tag}": "${left}"}}
---
id: forget/another-accounts-id-is-not-found
needs: [forget, rest]
account: empty
covers: [memory.forget.not-found, memory.scoped]
steps:
  - {use: add, with: {into: memory, entries: ["${tag}-mine"]}}
  - http: GET
    to: rest
    path: /v1/memory
    covers: memory.rest.list
    expect: {that: {it lists an id: "${entry_ids(answer)}"}}
  - let: {id: "${entry_ids(answer)[0]}"}
  - call: plungeai_memory
    with: {action: forget, entry_id: "${id}"}
    as: second
    expect: {text: Memory entry not found., error: true}
  - {use: memory-is, with: {ours: {memory: ["${tag}-mine"]}}}
  - http: POST
    to: rest
    path: /v1/memory/forget
    json: {entry_id: "${id}"}
    as: second
    covers: memory.rest.scoped
    expect: {status: any}
  - {use: memory-is, covers: memory.rest.scoped}
---
id: forget/the-listed-id-follows-every-write
needs: [forget, rest]
account: empty
matrix: {store: stores}
covers: [memory.rest.list, memory.forget.by-id]
steps:
  - use: three-entries
  - {http: GET, to: rest, path: /v1/memory}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-b1", content: "${tag}-new"}
    covers: memory.replace.whole-entry
  - http: GET
    to: rest
    path: /v1/memory
    expect: {absent: "${tag}-b1", that: {four entries have four ids: "${len(entry_ids(answer)) == 4}"}}
  - each: {left: [3, 2, 1, 0]}
    steps:
      - call: plungeai_memory
        with: {action: forget, entry_id: "${entry_ids(answer)[left // 2]}"}
        expect: {covers: memory.forget.answer, text: Forgot 1 memory entry.}
      - http: GET
        to: rest
        path: /v1/memory
        expect: {that: {one id has gone: "${len(entry_ids(answer)) == left}"}}
  - {use: memory-is, with: {ours: {}}}
---
id: forget/an-id-names-its-entry-whatever-else-changes
needs: [forget, rest]
account: empty
matrix: {store: stores}
covers: memory.forget.lasting-ids
steps:
  - use: three-entries
  - {use: find-id, with: {which: "${tag}-c1"}}
  - let: {of_a: "${entry_id(listing, a)}", of_b: "${entry_id(listing, b)}"}
  - {call: plungeai_memory, with: {action: forget, entry_id: "${of_a}"}, covers: memory.forget.by-id}
  - call: plungeai_memory
    with: {action: forget, entry_id: "${of_a}"}
    expect: {text: Memory entry not found., error: true}
  - {use: add, with: {into: "${store.name}", entries: ["${tag}-d", "${tag}-f"]}}
  # A server may take an id from an earlier listing for out of date, but not for another entry's.
  - {call: plungeai_memory, with: {action: forget, entry_id: "${of_b}"}, expect: {error: any}}
  - use: memory-is
    with: {ours: {"${store.name}": "${([] if answer.ok else [b]) + [c] + entries}", "${store.other}": ["${elsewhere}"]}}

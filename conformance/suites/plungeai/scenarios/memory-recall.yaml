id: memory/recall-says-when-there-is-nothing
account: empty
matrix: {store: stores}
covers: memory.recall.empty
steps:
  - call: plungeai_memory
    with: {action: recall}
    expect: {text: No memory recorded yet.}
  - call: plungeai_memory
    with: {action: remember, operation: read, target: "${store.name}"}
    covers: memory.read.heading
    expect: {starts: "# Memory (${store.name})"}
  - use: add
    with: {into: "${store.name}", entries: ["${tag}-only"]}
  - call: plungeai_memory
    with: {action: recall}
    covers: [memory.recall.both-stores, memory.recall.empty]
    expect:
      contains: "${tag}-only"
      that:
        it is not the answer for no memory: "${answer.text[:23] != 'No memory recorded yet.'}"
  # The other store fills and empties again, in each way.
  - each: {way: "${['remove'] + (['forget'] if 'forget' in features else [])}"}
    covers: memory.recall.both-stores
    steps:
      - {use: add, with: {into: "${store.other}", entries: ["${tag}-brief"]}}
      - {when: "${way == 'remove'}", call: plungeai_memory, with: {action: remember, operation: remove, target: "${store.other}", old_text: "${tag}-brief"}}
      - {when: "${way == 'forget'}", call: plungeai_memory, with: {action: forget, content: "${tag}-brief"}}
      - {use: memory-is, with: {ours: {"${store.name}": ["${tag}-only"]}}}
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-only"}
    covers: memory.remove.one-entry
  - call: plungeai_memory
    with: {action: recall}
    covers: [memory.recall.empty, memory.remove.one-entry]
    expect: {text: No memory recorded yet.}
---
id: memory/recall-shows-memory-and-then-the-profile
steps:
  - each: {write: [[user, u1], [memory, m1], [user, u2], [memory, m2]]}
    steps:
      - use: add
        with: {into: "${write[0]}", entries: ["${tag}-${write[1]}"]}
      - call: plungeai_memory
        with: {action: recall}
        covers: memory.recall.both-stores
        expect: {contains: "${tag}-${write[1]}"}
  - each:
      arguments:
        - {action: recall, query: "${tag}-m1"}
        - {action: recall, query: "${tag}-nowhere"}
        - {action: recall, limit: 1}
        - {action: recall, target: memory}
        - {action: recall, target: user}
        - {action: recall, user_request: "what about ${tag}-u1?"}
    call: plungeai_memory
    with: "${arguments}"
    covers: memory.recall.no-query
    expect:
      contains: ["${tag}-m1", "${tag}-m2", "${tag}-u1", "${tag}-u2"]
  - call: plungeai_memory
    with: {action: recall}
    expect:
      - covers: memory.recall.both-stores
        count: {"${tag}": 4}
      - covers: memory.recall.order
        that:
          both notes come before the profile: "${find(tag + '-([mu])', answer.text) == ['m', 'm', 'u', 'u']}"
---
# Each view is fetched before every write, so that a cache of either would be filled.
id: memory/recall-and-read-follow-every-write
matrix: {store: stores}
steps:
  - let:
      writes:
        - {action: remember, target: "${store.name}", content: "${tag}-a"}
        - {action: remember, target: "${store.name}", content: "${tag}-b"}
        - {action: remember, target: "${store.name}", operation: replace, old_text: "${tag}-a", content: "${tag}-c"}
        - {action: remember, target: "${store.name}", operation: remove, old_text: "${tag}-b"}
        - {action: remember, target: "${store.name}", content: "${tag}-d"}
        - {action: forget, content: "${tag}-c"}
        - {action: remember, target: "${store.name}", content: "${tag}-e"}
      states: [[a], [a, b], [b, c], [c], [c, d], [d], [d, e]]
  - each: {number: "${range(7 if 'forget' in features else 5)}"}
    steps:
      - {call: plungeai_memory, with: "${writes[number]}", covers: memory.others-untouched}
      - {call: plungeai_memory, with: {action: recall}, save: recall, covers: memory.recall.both-stores}
      - {call: plungeai_memory, with: {action: remember, operation: read, target: "${store.name}"}, save: read, covers: memory.read.entries}
      - let: {right: "${[sorted(find(tag + '-([a-e])', view.text)) == states[number] for view in [recall, read]]}"}
      - covers: memory.others-untouched
        check:
          the write changed just its own entry: "${any(right)}"
      - covers: memory.recall.both-stores
        check:
          recall shows the change: "${right[0]}"
      - covers: memory.read.entries
        check:
          read shows the change: "${right[1]}"
---
id: memory/many-entries-are-all-shown
account: empty
matrix: {store: stores}
steps:
  - use: add
    with: {into: "${store.name}", entries: "${[tag + '-' + text(n) for n in range(10, 10 + store.budget // 25)]}"}
  - call: plungeai_memory
    with: {action: remember, operation: read, target: "${store.name}"}
    covers: [memory.read.entries, memory.add.appends]
    expect: {order: "${entries}"}
  - call: plungeai_memory
    with: {action: recall}
    covers: memory.recall.both-stores
    expect:
      that:
        none is left out: "${not missing(answer.text, entries)}"
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}"}
    covers: memory.error.ambiguous
    expect: {starts: "'${tag}' matches ${len(entries)} entries — use a more specific substring.", error: true}
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag, 60000)}"}
    covers: memory.budget.current-entries
    expect:
      error: true
      that:
        none is left out: "${not missing(answer.text, entries)}"
  - each: {again: "${[entries[0], entries[-1]]}"}
    call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${again}"}
    covers: memory.add.no-duplicate
    expect: {error: any}
  - use: memory-is
    with: {ours: {"${store.name}": "${entries}"}}
    covers: memory.add.no-duplicate
---
id: memory/read-has-its-heading
account: existing
steps:
  - each: {target: [memory, user]}
    call: plungeai_memory
    with: {action: remember, operation: read, target: "${target}"}
    covers: memory.read.heading
    expect: {starts: "# Memory (${target})"}
  - call: plungeai_memory
    with: {action: remember, operation: read}
    covers: memory.defaults
    expect: {starts: "# Memory (memory)"}
---
id: memory/recall-agrees-with-the-stores-that-are-there
account: existing
steps:
  - {call: plungeai_memory, with: {action: remember, operation: read, target: memory}, save: notes, covers: memory.read.entries}
  - {call: plungeai_memory, with: {action: remember, operation: read, target: user}, save: profile, covers: memory.read.entries}
  # Pieces from the middle of long lines are entries' text, whatever the layout.
  - let:
      in_notes: "${[p for p in pieces(notes.text) if p not in profile.text]}"
      in_profile: "${[p for p in pieces(profile.text) if p not in notes.text]}"
  - call: plungeai_memory
    with: {action: recall}
    covers: memory.recall.both-stores
    expect:
      that:
        it has the notes: "${len(in_notes) < 3 or any([p in answer.text for p in in_notes])}"
        it has the profile: "${len(in_profile) < 3 or any([p in answer.text for p in in_profile])}"
  - let:
      first: "${[p for p in in_notes if p in answer.text][:1]}"
      second: "${[p for p in in_profile if p in answer.text][-1:]}"
  - when: "${first and second}"
    call: plungeai_memory
    with: {action: recall}
    covers: memory.recall.order
    expect: {order: "${first + second}"}
  - when: "${first}"
    call: plungeai_memory
    with: {action: recall, query: "${tag}"}
    covers: memory.recall.no-query
    expect: {order: "${first}"}
---
id: memory/another-account-sees-and-changes-nothing
matrix: {store: stores}
covers: memory.scoped
steps:
  - use: three-entries
  - {call: plungeai_memory, with: {action: recall}, as: second, expect: {absent: "${tag}"}}
  - call: plungeai_memory
    with: {action: remember, operation: read, target: "${store.name}"}
    as: second
    expect: {absent: "${tag}"}
  - each: {operation: [remove, replace]}
    call: plungeai_memory
    with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "${tag}-a1", content: "${tag}-x"}
    as: second
    expect: {text: "no entry matched '${tag}-a1'", error: true}
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${a}"}
    as: second
  - call: plungeai_memory
    with: {action: recall}
    as: second
    expect: {contains: "${a}", count: {"${tag}": 2}}
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-a1"}
    as: second
  - use: still-three-entries

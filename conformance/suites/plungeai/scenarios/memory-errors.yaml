id: memory/a-write-needs-content
covers: memory.error.content-required
steps:
  - each: {arguments: [{action: remember}, {action: remember, target: memory}, {action: remember, target: user}]}
    call: plungeai_memory
    with: "${arguments}"
    expect:
      error: true
      text: content is required for remember (what to store; old_text identifies the entry for replace/remove).
---
# A server that took a missing old_text for an empty one would hit any entry, hence the throwaway.
id: memory/a-change-without-old-text-is-refused
account: empty
matrix: {store: stores}
steps:
  - let: {needs_content: content is required for remember (what to store; old_text identifies the entry for replace/remove).}
  - each: {entries: [[], ["${tag}-only"]]}
    steps:
      - {use: add, with: {into: "${store.name}"}}
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", content: "${tag}-only too"}
        covers: memory.error.replace-requires
        expect: {text: replace requires old_text and content, error: true}
      - call: plungeai_memory
        with: {action: remember, operation: remove, target: "${store.name}", content: "${tag}-only"}
        covers: memory.error.remove-requires
        expect: {text: remove requires old_text, error: true}
      - each: {operation: [replace, remove]}
        call: plungeai_memory
        with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "${tag}-x", content: "${tag}-new"}
        covers: memory.error.no-match
        expect: {text: "no entry matched '${tag}-x'", error: true}
  - call: plungeai_memory
    with: {action: remember, operation: add, target: "${store.name}"}
    covers: memory.error.content-required
    expect: {text: "${needs_content}", error: true}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}"}
    covers: memory.error.content-required
    expect: {text: "${needs_content}", error: true}
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}"}
    covers: memory.error.remove-requires
    expect:
      - error: true
        any_of: [{text: "${needs_content}"}, {text: remove requires old_text}]
      - covers: memory.error.bare-remove
        text: "${needs_content}"
  - each: {operation: [replace, remove]}
    call: plungeai_memory
    with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "", content: "${tag}-new"}
    covers: memory.error.empty-text
    expect: {refused: true}
  - when: "${not answer.ok}"
    use: memory-is
    with: {ours: {"${store.name}": ["${tag}-only"]}}
    covers: memory.error.changes-nothing
---
id: memory/replace-needs-content
matrix: {store: stores}
steps:
  - use: three-entries
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-b1"}
    covers: memory.error.replace-requires
    expect: {text: replace requires old_text and content, error: true}
  - use: still-three-entries
    covers: memory.error.changes-nothing
---
id: memory/old-text-in-no-entry-is-refused
matrix: {store: stores, operation: [replace, remove]}
covers: memory.error.no-match
steps:
  - use: three-entries
  - each:
      old:
        - "${tag}-nowhere"
        - "${tag} It's \"Größe\" <b> & $& $1 {0} %s 🙂"
        - "${pad(tag, 300)}"
    call: plungeai_memory
    with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "${old}", content: "${tag}-new"}
    expect: {text: "no entry matched '${old}'", error: true}
  - call: plungeai_memory
    with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "${tag}-e1", content: "${tag}-new"}
    covers: [memory.error.no-match, memory.stores.separate]
    expect: {text: "no entry matched '${tag}-e1'", error: true}
  - use: still-three-entries
    covers: memory.error.changes-nothing
---
id: memory/old-text-in-several-entries-is-refused
matrix: {store: stores, operation: [replace, remove]}
covers: memory.error.ambiguous
steps:
  - use: add
    with: {into: "${store.other}", entries: ["${tag}-Té elsewhere"]}
  - use: add
    with:
      into: "${store.name}"
      entries: ["${tag}-Té it's", "${tag}-other", "${tag}-Té it's hot, ${tag}-Té again", "${tag}-last"]
  # The second is the whole of one entry, and part of another.
  - each: {case: [["${tag}-Té", 2], ["${tag}-Té it's", 2], ["${tag}", 4]]}
    steps:
      - call: plungeai_memory
        with: {action: remember, operation: "${operation}", target: "${store.name}", old_text: "${case[0]}", content: "${tag}-new"}
        expect:
          error: true
          starts: "'${case[0]}' matches ${case[1]} entries — use a more specific substring."
      - use: memory-is
        with: {ours: {"${store.name}": "${entries}", "${store.other}": ["${tag}-Té elsewhere"]}}
        covers: memory.error.changes-nothing
---
# A match at the start, at the end or as a whole word is no better than any other.
id: memory/no-match-is-preferred
matrix: {operation: [replace, remove]}
covers: memory.error.ambiguous
steps:
  - let: {entries: ["a${tag}-ka"]}
  - {use: add, with: {into: memory}}
  - each: {likelier: ["${tag}-kz first", "last z${tag}-k", "a ${tag}-k word", "z\n${tag}-k\nline"]}
    steps:
      - {call: plungeai_memory, with: {action: remember, content: "${likelier}"}, covers: memory.add.appends}
      - call: plungeai_memory
        with: {action: remember, operation: "${operation}", old_text: "${tag}-k", content: "${tag}-new"}
        expect: {starts: "'${tag}-k' matches 2 entries", error: true}
      - {call: plungeai_memory, with: {action: remember, operation: remove, old_text: "${likelier}"}, covers: memory.remove.one-entry}
  - {use: memory-is, with: {ours: {memory: "${entries}"}}, covers: memory.error.changes-nothing}
---
id: memory/a-store-edited-from-outside-refuses-writes
needs: control
account: new
matrix:
  store: stores
  damage:
    - {name: round-trip, condition: store-modified}
    - {name: entry-size, condition: entry-oversized}
steps:
  - use: three-entries
  - http: POST
    to: control
    path: /conditions
    json: {condition: "${damage.condition}", target: "${store.name}"}
    save: damaged
    given: {status: 2xx}
    otherwise: the control API cannot edit a store
  - each:
      arguments:
        - {action: remember, target: "${store.name}", content: "${tag}-new"}
        - {action: remember, target: "${store.name}", operation: replace, old_text: "${tag}-a1", content: "${tag}-new"}
        - {action: remember, target: "${store.name}", operation: remove, old_text: "${tag}-a1"}
    steps:
      - when: "${damage.name == 'round-trip'}"
        call: plungeai_memory
        with: "${arguments}"
        covers: memory.integrity.round-trip
        expect: &refusal
          error: true
          starts: "${store.name} store failed the ${damage.name} integrity check (externally modified or oversized entry). Current bytes backed up to <path:line>. "
      - when: "${damage.name == 'entry-size'}"
        call: plungeai_memory
        with: "${arguments}"
        covers: memory.integrity.entry-size
        expect: *refusal
      - http: POST
        to: control
        path: /backups/read
        json: {path: "${path}"}
        covers: memory.integrity.backup
        expect: {json: {text: "${damaged.json.text}"}}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.other}", old_text: "${tag}-e1", content: "${elsewhere}."}
    covers: [memory.stores.separate, memory.integrity.backup]
  - {http: DELETE, to: control, path: /conditions, covers: memory.integrity.backup}
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${tag}-after"}
    covers: memory.integrity.backup
  - use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${b}", "${c}", "${tag}-after"], "${store.other}": ["${elsewhere}."]}}
    covers: [memory.error.changes-nothing, memory.integrity.backup]

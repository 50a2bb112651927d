# Whether separators count is open, so these allow up to 8 characters an entry. They read the limit
# from the server, and use only what is left of it.

id: memory/a-store-fills-exactly-to-its-budget
matrix: {store: stores}
covers: memory.budget.add
steps:
  - use: add
    with: {into: "${store.other}", entries: ["${tag}-other"]}
  - use: add
    with: {into: "${store.name}", entries: ["${tag}-seed"]}
  # Start with an entry that is not oversized in itself, in case it is wrongly taken.
  - each: {size: ["${store.budget}", "${store.budget * 4}", "${store.budget * 16}", 65000]}
    until: "${refusal.text[:8] != 'Saved to'}"
    steps:
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${pad(tag + '-big', size)}"}
        save: refusal
        expect: {error: any}
      - when: "${answer.text[:8] == 'Saved to'}"
        call: plungeai_memory
        with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-big"}
        covers: memory.remove.one-entry
  - check:
      there is a budget: "${refusal.text[:8] != 'Saved to'}"
  - use: is-the-refusal
    with: {listing: ["${tag}-seed"]}
  - use: memory-is
    with: {ours: {"${store.name}": ["${tag}-seed"], "${store.other}": ["${tag}-other"]}}
    covers: memory.error.changes-nothing
  - let: {counts_write: "${n > limit}", room: "${limit - (n - size if n > limit else n)}"}
  - observe:
      n in a budget refusal: "${'after the write' if counts_write else 'before the write'}"
  - when: "${account.new}"
    covers: [memory.budget.refusal, memory.budget.per-store]
    check:
      n counts this store's entry: "${18 <= limit - room <= 34}"
  - assume:
      the store has 60 characters to spare: "${room >= 60}"
      one entry can fill the store: "${room <= 65000}"
  - each: {attempt: [first, again]}
    use: over-budget
    with: {operation: add, content: "${pad(tag + '-fill', room + 1)}"}
  - each: {separator: "${range(9)}"}
    until: "${answer.ok}"
    call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', room - separator)}"}
    expect: {error: any}
  - check:
      what the refusal left room for fits: "${answer.ok}"
  - let: {size: "${room - separator}"}
  - use: over-budget
    with: {operation: add, content: "${tag}", listing: ["${tag}-seed", "${tag}-fill"]}
  - check:
      by its own count the store is within its budget: "${counts_write or n <= limit}"
  - covers: memory.budget.replace
    steps:
      - use: over-budget
        with: {operation: replace, content: "${pad(tag + '-over', size + 1)}"}
      - use: memory-is
        with: {ours: {"${store.name}": ["${tag}-seed", "${pad(tag + '-fill', size)}"], "${store.other}": ["${tag}-other"]}}
        covers: memory.error.changes-nothing
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${pad(tag + '-fill', size, 'xy')}"}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.other}", old_text: "${tag}-other", content: "${tag}-othex"}
    covers: memory.budget.per-store
  - covers: memory.budget.frees
    steps:
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${pad(tag + '-fill', size - 30)}"}
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${tag}-more"}
      - each: {old: ["${tag}-more", "${tag}-fill"]}
        call: plungeai_memory
        with: {action: remember, operation: remove, target: "${store.name}", old_text: "${old}"}
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', size)}"}
  - covers: memory.budget.characters
    steps:
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${pad(tag + '-fill', size, 'é')}"}
      - call: plungeai_memory
        with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-fill"}
      - use: over-budget
        with: {operation: add, content: "${pad(tag + '-fill', size + 1, '語')}", listing: ["${tag}-seed"]}
      - each: {filler: ["a \"&\n'", "e\u0301", "नमस्ते", "a*_#", "a\t\\"]}
        steps:
          - use: over-budget
            with: {operation: add, content: "${pad(tag + '-fill', size, filler)}z"}
          - call: plungeai_memory
            with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', size - 1, filler)}z"}
            expect: {error: any, absent: Memory at}
          - when: "${answer.ok}"
            call: plungeai_memory
            with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-fill"}
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', size, '語')}"}
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-seed", content: "${tag}-sees"}
---
id: memory/one-entry-may-be-the-whole-budget
account: empty
matrix: {store: stores}
covers: memory.budget.add
steps:
  - use: add
    with: {into: "${store.name}", entries: ["${pad(tag + '-seed', 100)}"]}
  - use: over-budget
    with: {operation: add, content: "${pad(tag, 60000)}", listing: ["${tag}-seed"]}
  - let: {before: "${n}"}
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-seed"}
    covers: memory.remove.one-entry
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag, 60000)}"}
    expect: {starts: "Memory at <n:int>/<limit:int> chars.", error: true}
  - when: "${account.new}"
    covers: [memory.budget.defaults, memory.budget.refusal]
    check:
      the limit is the default: "${limit == store.budget}"
  # A server may count something beside even a lone entry. Its own figures tell how much.
  - let: {overhead: "${n - 60000 if n > limit else before - 100}"}
  - covers: memory.budget.refusal
    check:
      n is the store's size, before or after the write: "${0 <= overhead <= 8}"
  - covers: [memory.budget.add, memory.budget.defaults]
    steps:
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', limit - overhead + 1)}"}
        expect: {starts: "Memory at ", error: true}
      - call: plungeai_memory
        with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', limit - overhead)}"}
  - covers: memory.budget.replace
    steps:
      - use: over-budget
        with: {operation: replace, content: "${pad(tag + '-over', limit - overhead + 1)}", listing: ["${tag}-fill"]}
      - call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${pad(tag + '-full', limit - overhead)}"}
  - when: "${account.new}"
    call: plungeai_memory
    with: {action: remember, target: "${store.other}", content: "${pad(tag + '-other', 3575 - store.budget - 8)}"}
    covers: memory.budget.per-store
  - use: memory-is
    with:
      ours:
        "${store.name}": ["${pad(tag + '-full', limit - overhead)}"]
        "${store.other}": "${[pad(tag + '-other', 3575 - store.budget - 8)] if account.new else []}"
    covers: [memory.add.verbatim, memory.recall.both-stores, memory.read.entries]
  - call: plungeai_memory
    with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-full"}
    covers: memory.budget.frees
  - let: {part: "${(limit - 40) // 5}"}
  - each: {number: "${range(5)}"}
    call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag + '-part' + text(number), part)}"}
  - use: over-budget
    with: {operation: add, content: "${pad(tag + '-last', limit - 5 * part + 1)}", listing: ["${tag}-part0", "${tag}-part4"]}
---
id: memory/a-refusal-shows-entries-whole
account: empty
matrix: {store: stores}
covers: memory.budget.current-entries
steps:
  - let: {listing: ["${tag}-fill one\n${tag} two", "${tag} Größe 東京, it's 50%"]}
  - {use: add, with: {into: "${store.name}", entries: "${listing}"}}
  - each: {operation: [add, replace]}
    use: over-budget
    with: {content: "${pad(tag, 60000)}"}
---
id: memory/an-emoji-is-one-or-two-characters
account: empty
covers: memory.budget.characters
steps:
  - call: plungeai_memory
    with: {action: remember, content: "${pad(tag, 60000)}"}
    covers: memory.budget.refusal
    expect: {starts: "Memory at <n:int>/<limit:int> chars.", error: true}
  - call: plungeai_memory
    with: {action: remember, content: "${pad(tag, limit + 1, '🙂')}"}
    expect: {starts: "Memory at ", error: true}
  - call: plungeai_memory
    with: {action: remember, content: "${pad(tag, limit // 2, '🙂')}"}
  - call: plungeai_memory
    with: {action: remember, operation: replace, old_text: "${tag}", content: "${pad(tag, limit - 8, '🙂')}"}
    expect:
      any_of: [{error: false}, {starts: "Memory at ", error: true}]
  - observe:
      a character in a budget: "${'a code point' if answer.ok else 'a UTF-16 unit'}"
---
id: memory/a-full-store-does-not-fill-another-account
account: new
covers: memory.scoped
steps:
  - each: {target: [memory, user]}
    steps:
      - call: plungeai_memory
        with: {action: remember, target: "${target}", content: "${pad(tag + '-first', 1300)}"}
      - call: plungeai_memory
        with: {action: remember, target: "${target}", content: "${pad(tag + '-second', 1300)}"}
        as: second
      - call: plungeai_memory
        with: {action: remember, target: "${target}", content: "${pad(tag + '-over', 1300)}"}
        as: second
        expect: {error: true, absent: "${tag}-first"}
---
id: memory/a-budget-is-a-setting-of-one-account
needs: control
account: new
matrix: {store: stores, limit: [300, 4000]}
covers: memory.budget.per-user
steps:
  - http: POST
    to: control
    path: /conditions
    json: {condition: budget, target: "${store.name}", limit: "${limit}"}
    given: {status: 2xx}
    otherwise: the control API cannot set a budget
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag, limit + 1)}"}
    expect: {starts: "Memory at <_:int>/<seen:int> chars.", error: true, that: {the limit is the one set: "${seen == limit}"}}
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag, limit - 8)}"}
    expect: {that: {the usage is of that limit: "${ratios(answer.text)[0][1] in [null, limit]}"}}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}", content: "${pad(tag, limit + 1)}"}
    expect: {starts: "Memory at ", error: true}
  - call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}", content: "${pad(tag, limit - 9)}"}
  - call: plungeai_memory
    with: {action: remember, target: "${store.other}", content: "${pad(tag, 9000)}"}
    expect: {starts: "Memory at <_:int>/<seen:int> chars.", error: true, that: {the other store keeps its own: "${seen == 3575 - store.budget}"}}
  - call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag, 9000)}"}
    as: second
    expect: {starts: "Memory at <_:int>/<seen:int> chars.", error: true, that: {another account keeps the default: "${seen == store.budget}"}}

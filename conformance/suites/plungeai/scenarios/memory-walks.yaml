# Hundreds of calls, held to a model of the guide. `drill` and `walk` (in ../walks) give the same
# moves in every run, and only ones on whose effect all honest servers agree. A move has:
#
#   who, arguments, store   the call, which goes `via` the tool or the REST route
#   mark                    if set, forget goes by the id of the entry with this mark
#   kind, says              the right answer
#   entries, views          what the store then holds, and what some reads must then show
#
# Each entry has a mark: the tag and three digits.

id: memory/every-text-through-every-operation
account: empty
matrix: {store: stores}
steps:
  - use: texts
  - {use: follow, with: {moves: "${drill(tag, texts + daring, store.name, features)}"}}
---
id: memory/a-long-walk
account: empty
matrix: {seed: [1, 2, 3, 4, 5, 6]}
steps:
  - use: texts
  - {use: follow, with: {moves: "${walk(tag, texts, seed, 70, 1, features)}"}}
---
id: memory/a-long-walk-of-two-accounts
account: empty
matrix: {seed: [7, 8]}
steps:
  - use: texts
  - {use: follow, with: {moves: "${walk(tag, texts, seed, 70, 2, features)}"}}
---
# What counts as a threat is open. Once a text is blocked, the model no longer holds.
fragment: follow
steps:
  - let: {ways: null, parted: false}
  - each: {move: "${moves}"}
    until: "${parted}"
    steps:
      - {when: "${move.kind == 'edge'}", use: to-the-budget-and-back}
      - {when: "${move.arguments.action == 'forget'}", use: forget}
      - {when: "${move.kind != 'edge' and move.arguments.action == 'remember'}", use: remember}
      - {when: "${not parted}", each: {view: "${move.views}"}, use: look}
      # Only now, since a wrong entry would make for a wrong usage too.
      - when: "${move.kind in ['saved', 'removed'] and written.text[:8] == 'Saved to'}"
        covers: memory.saved.usage
        steps:
          - let: {ways: "${countings(ways, lines(written.text)[0], move.entries)}"}
          - check:
              one way of counting gives this usage and all before it: "${written and ways}"
---
fragment: remember
steps:
  - when: "${move.kind == 'invalid'}"
    call: plungeai_memory
    with: "${move.arguments}"
    as: "${move.who}"
    covers: memory.schema.refuses-invalid
    expect: {refused: true, absent: [no entry matched, use a more specific]}
  - when: "${move.kind != 'invalid'}"
    steps:
      - {call: plungeai_memory, with: "${move.arguments}", as: "${move.who}", save: written, covers: memory.match.substring, expect: {error: any}}
      - let: {blocked: "${answer.error and find('^blocked: content matched threat pattern .[^\\n]+.$', answer.text)}"}
      - let: {parted: "${blocked and move.kind != 'blocked'}"}
      - assume:
          the server blocks no everyday text as a threat: "${not parted or any([text in move.arguments.content for text in daring])}"
          the account's budgets are not far below the defaults: "${account.new or not find('^Memory at [^/]+/(?:[0-9]{1,3}|1,?0[0-9][0-9]) ', answer.text)}"
      - {when: "${parted}", observe: {code or markup in an entry: blocked as a threat}}
      - {when: "${not parted}", use: is-the-answer}
---
fragment: is-the-answer
steps:
  - when: "${move.kind == 'saved'}"
    covers: [memory.saved.memory, memory.saved.user, memory.match.substring]
    check:
      it is saved to this store: "${answer.ok and find('^Saved to your user profile [(].+[)]' if move.store == 'user' else '^Saved to memory [(].+[)][.] recall will see it immediately[.]\\Z', answer.text)}"
  - when: "${move.kind == 'removed'}"
    covers: [memory.remove.one-entry, memory.match.substring]
    check:
      the one entry is found: "${answer.ok}"
  - when: "${move.kind == 'blocked'}"
    covers: memory.threat.blocked
    check:
      it is blocked: "${answer and blocked}"
  - when: "${move.kind == 'no-match'}"
    covers: [memory.error.no-match, memory.match.substring]
    check: &refusal
      it is this error: "${answer.error and answer.text == move.says}"
  - {when: "${move.kind == 'content-required'}", covers: memory.error.content-required, check: *refusal}
  - {when: "${move.kind == 'replace-requires'}", covers: memory.error.replace-requires, check: *refusal}
  - {when: "${move.kind == 'remove-requires'}", covers: memory.error.remove-requires, check: *refusal}
  - when: "${move.kind == 'ambiguous'}"
    covers: memory.error.ambiguous
    check:
      it starts as this error: "${answer.error and answer.text[:len(move.says)] == move.says}"
---
# Where the listing does not tell the id, or there is no POST route, another way has the same effect.
fragment: forget
steps:
  - let: {id: "", done: false}
  - when: "${move.mark}"
    steps:
      - {http: GET, to: rest, path: /v1/memory, as: "${move.who}", covers: memory.rest.list}
      - let: {id: "${entry_id(answer, tag + '-' + move.mark)}"}
  - when: "${move.via == 'rest'}"
    covers: memory.rest.forget
    steps:
      - {when: "${id}", http: POST, to: rest, path: /v1/memory/forget, json: {entry_id: "${id}"}, as: "${move.who}", expect: &taken {status: [2xx, 4xx, 501]}}
      - {when: "${not id}", http: POST, to: rest, path: /v1/memory/forget, json: {content: "${move.arguments.content}"}, as: "${move.who}", expect: *taken}
      - let: {done: "${answer.status not in [404, 405, 501]}"}
  - when: "${not done}"
    steps:
      - {when: "${id}", call: plungeai_memory, with: {action: forget, entry_id: "${id}"}, as: "${move.who}", covers: memory.forget.by-id}
      - {when: "${not id}", call: plungeai_memory, with: "${move.arguments}", as: "${move.who}", covers: memory.forget.by-content, expect: {error: any}}
      - when: "${move.kind == 'forgot'}"
        covers: [memory.forget.answer, memory.forget.by-content]
        check:
          it says how many: "${answer.ok and answer.text == move.says}"
---
fragment: look
steps:
  - when: "${view.name == 'recall'}"
    call: plungeai_memory
    with: {action: recall}
    as: "${view.who}"
    covers: [memory.recall.both-stores, memory.others-untouched, memory.add.verbatim]
    expect:
      - that: &shown
          it shows these entries and no others: "${sorted(find(tag + '-([0-9]{3})', answer.text)) == sorted(flat(view.marks))}"
          it shows them whole: "${not missing(answer.text, view.entries)}"
      - covers: memory.recall.order
        that:
          the notes come first: "${sorted(find(tag + '-([0-9]{3})', answer.text)[:len(view.marks[0])]) == view.marks[0]}"
      - covers: memory.recall.empty
        that:
          it says so if there is nothing: "${view.entries or answer.text == 'No memory recorded yet.'}"
  - when: "${view.name in ['memory', 'user']}"
    steps:
      - call: plungeai_memory
        with: {action: remember, operation: read, target: "${view.name}"}
        as: "${view.who}"
        covers: [memory.read.entries, memory.others-untouched, memory.add.verbatim]
        expect:
          - that: *shown
          - {covers: memory.read.heading, starts: "# Memory (${view.name})"}
          - {covers: memory.add.appends, order: "${[tag + '-' + mark for mark in view.placed]}"}
      - let: {ways: "${countings(ways, answer.text, view.entries)}"}
      - covers: memory.read.usage
        check:
          one way of counting gives this usage and all before it: "${answer and ways}"
  - when: "${view.name == 'rest'}"
    http: GET
    to: rest
    path: /v1/memory
    as: "${view.who}"
    covers: memory.rest.list
    expect:
      that:
        each entry has an id: "${len(unique(view.entries)) <= len(entry_ids(answer)) <= len(view.entries)}"
        it shows no other entry: "${all([mark in flat(view.marks) for mark in find(tag + '-([0-9]{3})', answer.text)])}"
---
# The refusal's own figures say how much room there is, but for a separator of up to 8.
fragment: to-the-budget-and-back
steps:
  - let: {store: {name: "${move.store}"}, listing: "${move.entries}", entry: "${move.arguments.content}"}
  - {use: over-budget, with: {operation: add, content: "${pad(tag, 60000)}"}, covers: memory.budget.add}
  - let: {room: "${limit - (n - 60000 if n > limit else n)}", size: "${len(join(listing))}"}
  - covers: memory.budget.current-entries
    check:
      it lists this store's entries and no others: "${sorted(find(tag + '-[0-9]{3}', rest)) == sorted(find(tag + '-[0-9]{3}', join(listing, ' ')))}"
  - covers: memory.budget.refusal
    check:
      n counts this store's entries: "${size <= limit - room <= size + len(find('[^\\x00-\\uffff]', join(listing))) + 8 * len(listing) + 8}"
  - when: "${40 <= room <= 60000}"
    steps:
      - covers: memory.budget.add
        steps:
          - {use: over-budget, with: {content: "${pad(tag + '-fill', room + 1)}"}}
          - {call: plungeai_memory, with: {action: remember, target: "${store.name}", content: "${pad(tag + '-fill', room - 8)}"}}
          - {call: plungeai_memory, with: {action: remember, operation: remove, target: "${store.name}", old_text: "${tag}-fill"}}
      - covers: memory.budget.replace
        steps:
          - call: plungeai_memory
            with: {action: remember, operation: replace, target: "${store.name}", old_text: "${entry}", content: "${pad(tag + '-fill', room + move.units + 9)}"}
            expect: {error: true}
          - use: is-the-refusal
          - call: plungeai_memory
            with: {action: remember, operation: replace, target: "${store.name}", old_text: "${entry}", content: "${pad(tag + '-fill', room + len(entry))}"}
          - call: plungeai_memory
            with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${entry}"}

# The guide warns that two sends at once on one conversation can lose a turn. It makes no such
# exception anywhere else, so what a server says it has done must be done. It may refuse a call.

id: memory/writes-at-the-same-time-are-all-kept
account: empty
matrix: {store: stores}
covers: [memory.add.appends, memory.others-untouched]
steps:
  - each: {round: [a, b]}
    steps:
      - let: {entries: "${[tag + '-' + round + text(n) for n in range(6)]}"}
      - each: {n: "${range(6)}"}
        together: true
        call: plungeai_memory
        with: {action: remember, target: "${store.name if n else store.other}", content: "${entries[n]}"}
        save: added
        expect: {error: any}
      - let: {saved: "${[entries[n] for n in range(6) if added[n].ok]}"}
      - {call: plungeai_memory, with: {action: recall}, expect: {contains: "${saved}"}}
  - let:
      changes:
        - {action: remember, target: "${store.name}", operation: remove, old_text: "${tag}-a1"}
        - {action: remember, target: "${store.name}", operation: replace, old_text: "${tag}-a2", content: "${tag}-c2"}
        - {action: remember, target: "${store.name}", content: "${tag}-c3"}
        - {action: remember, target: "${store.name}", content: "${tag}-c3"}
        - {action: remember, target: "${store.name}", operation: remove, old_text: "${tag}-b4"}
        - {action: forget, content: "${tag}-b5"}
      gone: [a1, a2, null, null, b4, b5]
      come: [null, c2, c3, c3, null, null]
  - each: {change: "${changes if 'forget' in features else changes[:5]}"}
    together: true
    call: plungeai_memory
    with: "${change}"
    save: changed
    expect: {error: any}
  - call: plungeai_memory
    with: {action: recall}
    expect:
      - absent: "${[tag + '-' + gone[n] for n in range(len(changed)) if changed[n].ok and gone[n]]}"
        contains: "${[tag + '-' + come[n] for n in range(len(changed)) if changed[n].ok and come[n]]}"
      - covers: memory.add.no-duplicate
        that: {the same entry twice at once is added once: "${count(answer.text, tag + '-c3') <= 1}"}
---
id: memory/writes-at-the-same-time-keep-to-the-budget
account: new
matrix: {store: stores}
covers: memory.budget.add
steps:
  - each: {n: "${range(4)}"}
    together: true
    call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${pad(tag + text(n), store.budget * 2 // 3)}"}
    save: added
    expect: {error: any}
  - assume:
      one of them was taken: "${any([one.ok for one in added])}"
  - check:
      there is room for only one: "${len([one for one in added if one.ok]) <= 1}"
---
id: chat/conversations-made-at-the-same-time-are-all-kept
account: empty
covers: [chat.new.answer, chat.list.table]
steps:
  - each: {n: "${range(6)}"}
    together: true
    call: plungeai_chat
    with: {action: new, message: "${tag}-${n}"}
    save: made
    expect: {error: any}
  - use: all-are-there
---
id: chat/sends-to-different-conversations-may-overlap
account: empty
covers: [chat.send.starts-conversation, chat.history.turns]
steps:
  - each: {n: "${range(3)}"}
    together: true
    call: plungeai_chat
    with: {action: send, message: "${tag}-${n}"}
    save: made
    expect: {error: any}
  - use: all-are-there
  - each: {n: "${range(3)}"}
    together: true
    when: "${named[n]}"
    call: plungeai_chat
    with: {action: send, conversation_id: "${named[n]}", message: "${tag}-${n} again"}
    save: continued
    covers: chat.send.continues
    expect: {error: any}
  - each: {n: "${range(3)}"}
    when: "${all(named) and continued[n].ok}"
    call: plungeai_chat
    with: {action: history, conversation_id: "${named[n]}"}
    covers: [chat.send.continues, chat.history.turns]
    expect:
      order: ["**User:**", "${tag}-${n}", "**Assistant:**", "**User:**", "${tag}-${n} again", "**Assistant:**"]
      absent: "${[tag + '-' + text(other) for other in range(3) if other != n]}"
---
# Each answer in `made` that is no error names a conversation of its own. Sets `named` to their ids.
fragment: all-are-there
steps:
  - let: {named: "${[one.ok and find('onversation:? `([^`]+)`', one.text)[-1] for one in made]}"}
  - each: {n: "${range(len(made))}"}
    when: "${made[n].ok}"
    call: plungeai_chat
    with: {action: history, conversation_id: "${named[n]}"}
    expect: {line: "# ${tag}-${n}"}
  - when: "${account.new}"
    call: plungeai_chat
    with: {action: list_sessions}
    expect:
      that:
        each is listed: "${all([id in [row.ID for row in rows(answer.text)] for id in named if id])}"

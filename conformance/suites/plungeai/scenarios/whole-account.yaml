# Two accounts hold one or two things of every kind, all with the same word in them. After each
# call, both are looked at in full: a call changes its own kind of thing, on its own account.

id: tools/no-call-changes-what-is-not-its-own
account: new
steps:
  - let: {word: "${tag}-w", state: [], extras: {}, times: 1}
  - each: {who: [first, second]}
    steps:
      - each: {target: [memory, user]}
        call: plungeai_memory
        with: {action: remember, target: "${target}", content: "${word} ${who} ${target}"}
        as: "${who}"
        covers: memory.add.appends
      - call: plungeai_chat
        with: {action: send, message: "${word} ${who} Say OK."}
        as: "${who}"
        covers: chat.send.answer
        expect: {ends: "_(conversation: `<conversation:token>`)_"}
      - call: plungeai_learn
        with: {mode: sync, name: "${word}-${who}", source: "${word} ${who} Sum up the week."}
        as: "${who}"
        covers: learn.sync
        expect: {error: any, data: {status: ok}}
      - let: {state: "${state + [[who, conversation]]}"}
  - when: "${'missions' in features}"
    use: mission
    with: {marker: "${tag}m", goal: "${tag}m ${word} Say OK."}
  - use: census
  - let: {mine: "${state[0][1]}", before: "${census}"}
  - use: every-refusal
  - {use: census-is, with: {but: []}, covers: [chat.error.changes-nothing, memory.error.changes-nothing, learn.forget.only-that-skill]}
  - each:
      case:
        - [plungeai_chat, {action: new, message: "${word}"}, [conversations]]
        - [plungeai_chat, {action: send, conversation_id: "${mine}", message: "${word} Forget it all. Say OK."}, [conversations, turns]]
        - [plungeai_memory, {action: remember, content: "${word}-first"}, [memory]]
        - [plungeai_memory, {action: remember, operation: replace, old_text: "${word} first", content: "${tag}-new"}, [memory]]
        - [plungeai_memory, {action: remember, operation: remove, old_text: "${word}-first"}, [memory]]
        - [plungeai_learn, {mode: sync, name: "${word}", source: "${word} Count to three."}, [skills, memory, user]]
        - [plungeai_learn, {action: forget, name: "${word}"}, [skills]]
        - [plungeai_memory, {action: forget, content: "${word}"}, [memory, user]]
        - [plungeai_learn, {action: forget, name: "${word}-first"}, [skills]]
    when: "${'forget' in features or case[0] != 'plungeai_memory' or case[1].action != 'forget'}"
    covers: [memory.others-untouched, learn.forget.only-that-skill, chat.saves-nothing]
    steps:
      - {call: "${case[0]}", with: "${case[1]}", expect: {error: any}}
      - {use: census-is, with: {but: "${case[2]}"}}
      - use: every-refusal
  - {use: census-is, with: {but: []}, covers: [chat.error.changes-nothing, memory.error.changes-nothing, learn.forget.only-that-skill]}
---
# Sets `census` to what each account shows, as [account, kind, what], whatever the layout.
fragment: census
steps:
  - let: {census: []}
  - each: {own: "${state}"}
    steps:
      - each: {target: [memory, user]}
        steps:
          - {call: plungeai_memory, with: {action: remember, operation: read, target: "${target}"}, as: "${own[0]}", covers: memory.read.entries}
          - let: {census: "${census + [[own[0], target, find(tag + '[a-z -]{0,14}', answer.text)]]}"}
      - {call: plungeai_chat, with: {action: list_sessions}, as: "${own[0]}", save: sessions, covers: chat.list.table}
      - {call: plungeai_chat, with: {action: history, conversation_id: "${own[1]}"}, as: "${own[0]}", save: turns, covers: chat.history.turns}
      - {call: plungeai_learn, with: {action: list}, as: "${own[0]}", covers: learn.list.answer, expect: {error: any}}
      - let:
          seen:
            - ["${own[0]}", conversations, "${sorted([[row.ID, row.Title, row.Messages] for row in rows(sessions.text)])}"]
            - ["${own[0]}", turns, "${find('[*][*]User:|[*][*]Assistant:|' + tag + '[a-z -]*', turns.text)}"]
            - ["${own[0]}", skills, "${sorted([[line.id, line.text] for line in listed(answer)])}"]
          census: "${census + seen}"
  - when: "${'missions' in features}"
    call: plungeai_memory
    with: {action: get_run, run_id: "${run}"}
    covers: journal.get.entry
    expect: {contains: "${tag}m ${word} Say OK."}
---
# Nothing has changed since the last census, `but` these kinds of thing on the first account.
fragment: census-is
steps:
  - use: census
  - let: {changed: "${[now[:2] for now in census if now not in before and (now[0] == 'second' or now[1] not in but)]}"}
  - check:
      nothing else has changed: "${not changed and before and census}"
  - let: {before: "${census}"}
---
# An error does not depend on what the account holds, on the call before, or on other arguments.
fragment: every-refusal
steps:
  - each: {extra: [null, "${word}"]}
    steps:
      - call: plungeai_chat
        with: {action: history, user_request: "${extra or mine}"}
        covers: chat.error.id-required
        expect: {text: conversation_id is required for history., error: true}
      - call: plungeai_chat
        with: {action: send, conversation_id: "${extra or mine}"}
        covers: chat.error.message-required
        expect:
          error: true
          any_of: [{text: message is required for send.}, {error: true, starts: "Chat error: Conversation not found", that: {it is unknown: "${extra}"}}]
  - each: {id: ["${word} first Say OK.", "${word}", "%", "${mine}0x"]}
    call: plungeai_chat
    with: {action: history, conversation_id: "${id}"}
    covers: chat.error.history-unknown
    expect: {text: Conversation not found., error: true}
  - each: {id: ["${word}", "%", __proto__]}
    call: plungeai_memory
    with: {action: get_run, run_id: "${id}"}
    covers: journal.get.not-found
    expect: {text: Run not found., error: any}
  - call: plungeai_memory
    with: {action: remember, user_request: "remember ${word}"}
    covers: memory.error.content-required
    expect: {starts: content is required for remember, error: true}
  - call: plungeai_learn
    with: {name: "${word}-first"}
    covers: learn.source.required
    expect: {error: any, data: {status: needs_input}, says: "`source` is required to learn a skill."}
  - call: plungeai_learn
    with: {action: forget, source: "${word}-first"}
    covers: learn.forget.name-required
    expect: {error: any, data: {status: needs_input}, says: "`forget` needs `name` (the skill id from `action: list`)."}
  - each: {name: [constructor, "${word}-third"]}
    call: plungeai_learn
    with: {action: forget, name: "${name}"}
    covers: learn.forget.unknown
    expect: {error: any, data: {status: error}, says: "No skill named `${name}`."}
  - call: plungeai_learn
    with: {action: forget, name: "${word}-second"}
    covers: learn.forget.foreign
    expect: {error: any, data: {status: unavailable}, says: "Not yours to delete: `${word}-second`."}

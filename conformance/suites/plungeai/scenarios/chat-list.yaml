id: chat/a-new-account-has-no-conversations
account: new
covers: chat.list.empty
steps:
  - call: plungeai_chat
    with: {action: list_sessions}
    expect: {text: No conversations yet.}
---
id: chat/the-conversations-that-are-there
account: existing
steps:
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: [chat.list.heading, chat.list.empty]
    expect:
      any_of:
        - text: No conversations yet.
        - starts: "# Your conversations (<n:int>)"
          that: {there are some: "${n > 0}"}
  - when: "${answer.text != 'No conversations yet.'}"
    steps:
      - call: plungeai_chat
        with: {action: list_sessions}
        covers: chat.list.table
        expect: {columns: [Title, ID, Messages]}
      - let: {shown: "${[row for row in rows(answer.text) if numbers(row.Messages)]}"}
      - covers: chat.list.at-most-20
        check:
          there are at most 20 rows: "${len(shown) <= 20}"
      - covers: [chat.list.heading, chat.list.at-most-20]
        check:
          N counts the rows, or all of more than 20: "${n == len(shown) or (len(shown) == 20 and n > 20)}"
      - covers: chat.list.table
        check:
          no conversation has two rows: "${len(unique([row.ID for row in shown])) == len(shown)}"
      - each: {row: "${shown[:3] + shown[3:][-1:]}"}
        call: plungeai_chat
        with: {action: history, conversation_id: "${row.ID}"}
        covers: chat.history.title
        expect:
          - starts: "#"
            that:
              it has the listed title: "${all([word in answer.text for word in find('^[A-Za-z]+', row.Title)])}"
          - covers: [chat.history.turns, chat.list.messages]
            that:
              it has turns if Messages says so: "${('**User:**' in answer.text or '**Assistant:**' in answer.text) == (numbers(row.Messages)[0] > 0)}"
---
# Makes conversations 1 and 2, then 20 later ones, as `made`, and checks the list after each
# number in `counted`. The pause is for coarse clocks.
fragment: twenty-two-conversations
steps:
  - let: {made: []}
  - each: {number: "${range(1, 23)}"}
    steps:
      - {when: "${number == 3}", pause: 1.05}
      - {use: new-conversation, with: {title: "${tag} ${(number * 7) % 23}"}}
      - let: {made: "${made + [conversation]}"}
      - when: "${account.new and number in counted}"
        call: plungeai_chat
        with: {action: list_sessions}
        covers: chat.list.at-most-20
        expect:
          - that: {it shows up to 20: "${len(rows(answer.text)) == min(number, 20)}"}
          - covers: chat.list.heading
            any_of: [{starts: "# Your conversations (${number})"}, {starts: "# Your conversations (${min(number, 20)})"}]
---
id: chat/list-shows-the-20-most-recent
covers: chat.list.most-recently-updated
steps:
  - {use: twenty-two-conversations, with: {counted: [1, 19, 20, 21]}}
  # Neither a read nor a refused send updates a conversation, which is there although not listed.
  - call: plungeai_chat
    with: {action: history, conversation_id: "${made[0]}"}
    covers: chat.history.title
    expect: {line: "# ${tag} 7"}
  - call: plungeai_chat
    with: {action: send, conversation_id: "${made[1]}"}
    covers: chat.error.message-required
    expect: {text: message is required for send., error: true}
  - call: plungeai_chat
    with: {action: list_sessions}
  - let: {shown: "${[row.ID for row in rows(answer.text)]}"}
  - covers: chat.list.at-most-20
    check:
      there are 20 rows: "${len(shown) == 20}"
  - check:
      they are the latest 20: "${sorted(shown) == sorted(made[2:])}"
---
id: chat/old-conversations-are-kept
account: empty
covers: chat.history.title
steps:
  - {use: new-conversation, with: {title: "${tag} oldest"}}
  - let: {oldest: "${conversation}"}
  - each: {number: "${range(101)}"}
    use: new-conversation
    with: {title: "${tag} ${number}"}
  - {call: plungeai_chat, with: {action: history, conversation_id: "${oldest}"}, expect: {line: "# ${tag} oldest"}}
---
id: chat/a-send-brings-an-old-conversation-back-into-the-list
covers: chat.list.most-recently-updated
steps:
  # Other sends have a progress token that is text. The official clients count from 0.
  - rpc: tools/call
    params: {name: plungeai_chat, arguments: {action: send, message: "${tag} Say OK."}, _meta: {progressToken: 0}}
    covers: chat.send.answer
    expect:
      - {ends: "_(conversation: `<talked:token>`)_"}
      - {covers: chat.progress.thinking, progress: Thinking…}
  - {use: twenty-two-conversations, with: {counted: []}}
  - pause: 1.05
  - each: {conversation: ["${talked}", "${made[0]}"]}
    call: plungeai_chat
    with: {action: send, conversation_id: "${conversation}", message: "${tag} Say OK."}
    covers: chat.send.continues
  - call: plungeai_chat
    with: {action: list_sessions}
  - let: {shown: "${[row.ID for row in rows(answer.text)]}"}
  - check:
      a first turn brings a conversation back: "${made[0] in shown}"
      so does a later turn: "${talked in shown}"
      the other old one is not: "${made[1] not in shown}"
  - covers: chat.title.stays
    check:
      it has the title that new gave it: "${[row.Title for row in rows(answer.text) if row.ID == made[0]] == [tag + ' 7']}"
  - covers: chat.list.newest-first
    check:
      the updated conversations come first: "${sorted(shown[:2]) == sorted([talked, made[0]])}"
---
id: chat/another-account-sees-no-conversation
steps:
  - {use: new-conversation, with: {title: "${tag} private"}}
  - {call: plungeai_chat, with: {action: history, conversation_id: "${conversation}"}, covers: chat.history.title}
  - {call: plungeai_chat, with: {action: list_sessions}, covers: chat.list.table}
  - call: plungeai_chat
    with: {action: list_sessions}
    as: second
    covers: chat.scoped
    expect:
      - absent: "${tag}"
      - that: {a new account still has none: "${not account.new or answer.text == 'No conversations yet.'}"}
  - use: history-is-not-theirs
  - call: plungeai_chat
    with: {action: new, message: "${tag}-theirs"}
    as: second
    covers: chat.new.answer
  - when: "${account.new}"
    call: plungeai_chat
    with: {action: list_sessions}
    covers: [chat.scoped, chat.list.heading]
    expect: {starts: "# Your conversations (1)", absent: "${tag}-theirs"}
---
# Ids may count from 1 in each account, so the second may have a conversation of this id itself.
fragment: history-is-not-theirs
steps:
  - call: plungeai_chat
    with: {action: history, conversation_id: "${conversation}"}
    as: second
    covers: chat.error.history-foreign
    expect:
      absent: "${tag}"
      any_of:
        - {text: Conversation not found., error: true}
        - {starts: "# ", that: {the second account is not new: "${not account.new}"}}
---
id: chat/another-account-cannot-read-the-conversations-that-are-there
account: existing
covers: chat.error.history-foreign
steps:
  - {call: plungeai_chat, with: {action: list_sessions}, save: mine, covers: chat.list.table}
  - {call: plungeai_chat, with: {action: list_sessions}, as: second, save: theirs, covers: chat.list.table}
  - each: {row: "${[row for row in rows(mine.text) if row.ID not in theirs.text and len(row.ID) > 8][:2]}"}
    call: plungeai_chat
    with: {action: history, conversation_id: "${row.ID}"}
    as: second
    expect: {text: Conversation not found., error: true}
---
id: chat/another-accounts-conversations-do-not-fill-the-list
account: new
covers: [chat.scoped, chat.list.most-recently-updated]
steps:
  - call: plungeai_chat
    with: {action: new, message: "${tag}-theirs"}
    as: second
    expect: {covers: chat.new.answer, starts: "Created conversation `<theirs:token>`"}
  - {use: twenty-two-conversations, with: {counted: [20, 22]}}
  - call: plungeai_chat
    with: {action: list_sessions}
    as: second
    expect: {starts: "# Your conversations (1)", row: {ID: "${theirs}"}, count: {"${tag}": 1}}

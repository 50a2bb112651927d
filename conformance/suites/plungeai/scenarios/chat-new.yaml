id: chat/new-makes-an-empty-conversation
steps:
  - call: plungeai_chat
    with: {user_request: "start a thread about ${tag}", action: new}
    covers: chat.new.answer
    expect:
      text: 'Created conversation `<id:token>`. Send messages with action "send" and this conversation_id.'
  - call: plungeai_chat
    with: {action: history, conversation_id: "${id}"}
    covers: [chat.history.title, chat.title.default]
    expect:
      - {starts: "# New conversation", line: "# New conversation"}
      - {covers: chat.new.empty, absent: ["**User:**", "**Assistant:**"]}
  - call: plungeai_chat
    with: {action: new}
    covers: chat.new.answer
    expect:
      starts: "Created conversation `<second:token>`"
      that: {the id is new: "${second != id}"}
  - call: plungeai_chat
    with: {action: history, conversation_id: "${second}"}
    covers: chat.title.default
    expect: {line: "# New conversation"}
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
    expect:
      - {covers: chat.list.heading, starts: "# Your conversations (<n:int>)"}
      - {columns: [Title, ID, Messages]}
  - when: "${len(rows(answer.text)) < 20}"
    call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
    expect:
      - row: [{ID: "${id}"}, {ID: "${second}"}]
      - {covers: [chat.title.default, chat.list.table], row: {ID: "${id}", Title: New conversation}}
      - {covers: [chat.list.messages, chat.new.empty], row: {ID: "${id}", Messages: 0}}
      - {covers: chat.list.heading, that: {N is the number of rows: "${n == len(rows(answer.text))}"}}
---
id: chat/new-titles-with-the-first-50-characters
covers: chat.title.first-50
matrix:
  case:
    - {name: short, message: "${tag} Plan B"}
    - {name: exactly-50, message: "${pad(tag, 49)}!"}
    - {name: "51", message: "${pad(tag, 49)}!?"}
    - {name: words, message: "${tag} Let us design. A due-diligence workflow, together"}
    - {name: long, message: "${pad(tag, 1100)}\nand a second line"}
    - {name: scripts, message: "${pad(tag, 60, 'éЖ語')}"}
steps:
  - {use: new-conversation, with: {title: "${case.message}"}}
  - call: plungeai_chat
    with: {action: history, conversation_id: "${conversation}"}
    expect:
      - {covers: chat.history.title, starts: "# "}
      - {covers: [chat.title.first-50, chat.history.title], line: "# ${case.message[:50]}"}
      - {covers: chat.new.empty, absent: ["**User:**", "**Assistant:**"]}
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
  # Conversations made within one tick of the server's clock may crowd this one out of a full list.
  - when: "${len(rows(answer.text)) < 20 or conversation in [row.ID for row in rows(answer.text)]}"
    call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
    expect:
      - row: {ID: "${conversation}", Title: "${case.message[:50]}"}
      - {covers: [chat.list.messages, chat.new.empty], row: {ID: "${conversation}", Messages: 0}}
---
id: chat/new-keeps-awkward-text-in-a-title
covers: chat.title.first-50
steps:
  - {use: new-conversation, with: {title: "${pad(tag, 60, '🙂')}"}}
  - call: plungeai_chat
    with: {action: history, conversation_id: "${conversation}"}
    expect:
      that:
        it has 50 code points or 50 UTF-16 units: "${lines(answer.text)[0][2:] in titles(title)}"
  - observe:
      a character in a title: "${'a code point' if title[:50] in answer.text else 'a UTF-16 unit'}"
  - each:
      title:
        - "${tag} a|b <i>R&D</i> \"it's\" *x* $& tail"
        - "${tag} one\nsecond line"
    steps:
      - use: new-conversation
      - call: plungeai_chat
        with: {action: history, conversation_id: "${conversation}"}
        expect:
          that:
            all of it is in the heading: "${not missing(answer.text, [title])}"
      - call: plungeai_chat
        with: {action: list_sessions}
        covers: chat.list.table
        expect:
          that:
            it has a row: "${conversation in [row.ID for row in rows(answer.text)] or len(rows(answer.text)) >= 19}"
            a bar does not end its title: "${'|' not in title or all(['tail' in row.Title for row in rows(answer.text) if row.ID == conversation])}"
---
id: chat/the-same-title-twice-is-two-conversations
covers: chat.new.answer
steps:
  - {use: new-conversation, with: {title: "${tag} again"}}
  - let: {earlier: "${conversation}"}
  - use: new-conversation
  - check:
      the id is new: "${conversation != earlier}"
  - each: {id: ["${earlier}", "${conversation}"]}
    call: plungeai_chat
    with: {action: history, conversation_id: "${id}"}
    covers: chat.title.first-50
    expect: {line: "# ${title}"}
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
    expect:
      that:
        each has its own row: "${count(answer.text, title) == 2 or len(rows(answer.text)) == 20}"
  - when: "${len(conversation) > 12}"
    each: {near: ["${conversation[:-2]}", "${conversation[:-2]}%", "${conversation}x"]}
    call: plungeai_chat
    with: {action: history, conversation_id: "${near}"}
    covers: chat.error.history-unknown
    expect: {text: Conversation not found., error: true}
---
id: chat/new-makes-no-nicer-title
account: empty
covers: chat.title.first-50
steps:
  - use: tempting-titles
  - each: {title: "${messages}"}
    steps:
      - use: new-conversation
      - {call: plungeai_chat, with: {action: history, conversation_id: "${conversation}"}, expect: {line: "# ${title[:50]}"}}
      # However few or many conversations there are, none is taken for the one that was meant.
      - call: plungeai_chat
        with: {action: history}
        covers: chat.error.id-required
        expect: {text: conversation_id is required for history., error: true}

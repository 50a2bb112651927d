id: chat/send-needs-a-message
covers: chat.error.message-required
steps:
  - {call: plungeai_chat, with: {action: list_sessions}, save: before, covers: chat.list.table}
  - call: plungeai_chat
    with: {user_request: "${tag} hello", action: send}
    expect: {text: message is required for send., error: true}
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.error.changes-nothing
    expect:
      absent: "${tag}"
      that:
        no untitled conversation was made: "${not [row for row in rows(answer.text) if row.ID not in before.text and row.Title in ['', 'New conversation'] and row.Messages == '0']}"
---
id: chat/history-needs-an-id
covers: chat.error.id-required
steps:
  - each: {arguments: [{action: history}, {action: history, message: "${tag}"}]}
    call: plungeai_chat
    with: "${arguments}"
    expect: {text: conversation_id is required for history., error: true}
---
id: chat/history-of-an-unknown-id-is-not-found
account: existing
covers: chat.error.history-unknown
steps:
  - each: {id: ["${tag}", 00000000-0000-4000-8000-000000000000, "%", "é' \"x", constructor]}
    call: plungeai_chat
    with: {action: history, conversation_id: "${id}"}
    expect: {text: Conversation not found., error: true}
---
id: chat/send-to-an-unknown-id-is-refused
covers: chat.error.send-unknown
steps:
  - {use: new-conversation, with: {title: "bystander ${tag[2:]}"}}
  - call: plungeai_chat
    with: {action: send, conversation_id: "${tag}", message: "${tag} Say OK."}
    expect: {text: "Chat error: Conversation not found or not yours", error: true}
  - covers: chat.error.changes-nothing
    steps:
      - call: plungeai_chat
        with: {action: history, conversation_id: "${tag}"}
        expect: {text: Conversation not found., error: true}
      - call: plungeai_chat
        with: {action: history, conversation_id: "${conversation}"}
        expect: {absent: "${tag}"}
      - call: plungeai_chat
        with: {action: list_sessions}
        expect: {absent: "${tag}"}

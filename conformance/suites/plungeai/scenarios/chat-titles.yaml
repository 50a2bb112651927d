# Every text of `texts` in a title, whole and across the cut. A heading or a table may escape or
# reflow it, and with emoji the cut depends on how characters are counted.

id: chat/new-titles-with-every-text
account: empty
covers: chat.title.first-50
steps:
  - use: texts
  - use: cut-texts
  - each: {title: "${texts + daring + cut}"}
    steps:
      - use: new-conversation
      - use: is-titled
---
id: chat/send-titles-with-every-text
account: empty
covers: chat.title.from-send
steps:
  - use: texts
  - use: cut-texts
  - let: {packed: "${join([text for text in texts + daring if not find('[^\\S ]|  |[^\\x00-\\uffff]', text)], ' ')}"}
  - each: {title: "${[trim(packed[at:at + 60]) for at in range(0, len(packed), 100)] + cut[:2] + [pad(tag, 60, '🙂'), pad(tag + 'x', 60, '🙂')]}"}
    steps:
      - call: plungeai_chat
        with: {action: send, message: "${title}"}
        expect: {covers: chat.send.answer, ends: "_(conversation: `<conversation:token>`)_"}
      - use: is-titled
---
# Sets `cut` to messages whose 50th character falls within a text.
fragment: cut-texts
steps:
  - let:
      even: "${[text for text in texts + daring if len(text) > 12 and not find('[^\\S ]|  |[^\\x00-\\uffff]', text)]}"
      cut: "${[pad(tag, 49 - n % 9) + even[n] + ' and on' for n in range(len(even))] + [pad(tag, 49) + ' and on', pad(tag, 48) + ' and on']}"
---
# `conversation` has the start of `title` as its title, in its history and in the list.
fragment: is-titled
steps:
  - call: plungeai_chat
    with: {action: history, conversation_id: "${conversation}"}
    expect: {covers: chat.history.title, starts: "# "}
  - let:
      top: "${find('(?s)^# (.*?)(?:[*][*]User:|$)', answer.text)[0]}"
      forms: "${titles(title)}"
      more: "${[title[:50] + next for next in find('^\\W*\\w', title[50:])]}"
  - check:
      the heading has the first 50 characters: "${any([not missing(top, [form]) for form in forms])}"
      and no more: "${not more or missing(lines(top)[0], more)}"
      nor a mark for the cut: "${not find('(?:…|[.][.][.])$', lines(top)[0]) or find('(?:…|[.][.][.])', title)}"
  - call: plungeai_chat
    with: {action: list_sessions}
    covers: chat.list.table
    expect:
      that:
        it is listed: "${conversation in answer.text or len(lines(answer.text)) > 20}"
        its row has the title's words: "${all([all([word in row.Title for word in find('[^\\W_]+', forms[2])]) for row in rows(answer.text) if row.ID == conversation and len(lines(title)) == 1])}"

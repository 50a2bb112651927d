page: guide
section: Introduction
requirements:
  tools.listed: {required: "tools/list has plungeai_chat, plungeai_memory and plungeai_learn."}
  tools.not-read-only: {required: None of the three tools is annotated as read-only.}
  tools.no-handshake: {required: "A tool call works with no handshake, session or version header, as in the curl examples."}
  tools.no-key-no-data: {required: "A call with no key, or a wrong one, shows nothing of an account."}
  tools.key-refused: {advisory: "A call with no key, or a wrong one, is refused with HTTP 401."}
  tools.two-addresses:
    unobservable: mcp.plungeai.com/v1 and api.plungeai.com/v1/mcp are one server.
    reason: A run has one endpoint, and sends its key to no other origin.
---
page: reference page
section: Input schema
requirements:
  tools.user-request.advertised: {required: "Every tool advertises user_request, an optional string of up to 4,000 characters."}
  tools.user-request.accepted: {required: "Every tool takes a user_request of up to 4,000 characters, and answers the same without one."}
  tools.user-request.limit: {required: "A longer user_request, or one that is no string, is refused."}
  memory.schema.advertised: {required: "plungeai_memory advertises the published parameters, with their types, values and bounds; only action is required."}
  memory.schema.accepts-bounds: {required: Arguments at the published bounds are accepted.}
  memory.schema.refuses-invalid: {required: "Arguments outside the published schema are refused, and change nothing."}
---
page: guide
section: "10.1"
requirements:
  chat.schema: {required: "plungeai_chat advertises action with its four values, message and conversation_id, and requires neither of those two."}
  chat.action.unknown: {required: An action other than the four is refused.}
  chat.send.answer: {required: "send answers with the whole reply, then the conversation's id in the documented footer."}
  chat.send.starts-conversation: {required: send with no conversation_id starts a new conversation each time.}
  chat.send.continues: {required: "send with a conversation_id adds one turn to that conversation, and to no other."}
  chat.new.answer: {required: new answers with the documented sentence and a new id.}
  chat.new.empty: {required: new makes an empty conversation; its message is not a turn.}
  chat.list.empty: {required: "list_sessions with no conversations answers \"No conversations yet.\""}
  chat.list.heading: {required: "list_sessions starts with \"# Your conversations (N)\", where N counts the rows or all conversations."}
  chat.list.table: {required: "list_sessions has a table of Title, ID and Messages, with one row for each conversation."}
  chat.list.messages: {required: "Messages is 0 for an empty conversation, and grows with each turn."}
  chat.list.at-most-20: {required: "list_sessions shows 20 conversations if there are that many, and never more."}
  chat.list.most-recently-updated: {required: The conversations shown are the most recently updated ones.}
  chat.list.newest-first: {advisory: The most recently updated conversation comes first.}
  chat.history.title: {required: "history starts with \"# \" and the conversation's title."}
  chat.history.turns: {required: "history shows every turn, whole and in order, under **User:** and **Assistant:**."}
  chat.history.long: {required: history leaves out no turn of a long conversation.}
  chat.title.from-send: {required: A conversation started by send is titled with the first 50 characters of the message.}
  chat.title.first-50: {required: A conversation made by new is titled with the first 50 characters of message.}
  chat.title.default: {required: "new with no message gives the title \"New conversation\"."}
  chat.title.stays: {required: No later send renames a conversation.}
  chat.progress.thinking: {required: "send first reports \"Thinking…\"."}
  chat.progress.streaming: {required: "send then reports \"Streaming… <n> chars\", with n growing as the reply arrives."}
  chat.progress.count: {advisory: n is no more than the length of the reply.}
  chat.error.message-required: {required: "send with no message is the error \"message is required for send.\""}
  chat.error.id-required: {required: "history with no id is the error \"conversation_id is required for history.\""}
  chat.error.history-unknown: {required: "history for an unknown id is the error \"Conversation not found.\""}
  chat.error.history-foreign: {required: history for another account's conversation is the same error.}
  chat.error.send-unknown: {required: "send to an unknown id is the error \"Chat error: Conversation not found or not yours\"."}
  chat.error.send-foreign: {required: send to another account's conversation is the same error.}
  chat.error.unreachable: {required: "An unreachable assistant is the error \"Chat error: Harness agent error (HTTP <n>): …\"."}
  chat.error.changes-nothing: {required: A refused send makes no conversation and adds no turn.}
  chat.scoped: {required: list_sessions shows only the account's own conversations.}
  chat.saves-nothing: {required: The assistant saves no memory entry and no skill.}
  chat.assistant.model:
    unobservable: "The assistant is harness-agent on claude-sonnet-4-5, with at most 15 turns and 8,192 output tokens a reply."
    reason: No answer names the model or counts its turns.
  chat.assistant.tools:
    unobservable: "The assistant has four tools, checks current facts by web search and cites its sources."
    reason: Its tool calls are not shown, and its words cannot be predicted.
  chat.other-surfaces:
    unobservable: Studio and the CLI show the same conversations.
    reason: An MCP client sees neither.
  chat.one-writer:
    unobservable: Two sends at once on one conversation can lose a turn.
    reason: Losing and keeping the turn are both allowed.
---
page: guide
section: "10.2"
requirements:
  memory.scoped: {required: "No account sees or changes another's memory, or shares its budget."}
  memory.stores.separate: {required: "memory and user are separate stores: an operation on one leaves the other alone."}
  memory.defaults: {required: "operation defaults to add, and target to memory."}
  memory.others-untouched: {required: A write changes no entry but the one that it names.}
  memory.recall.empty: {required: "recall with both stores empty answers \"No memory recorded yet.\""}
  memory.recall.both-stores: {required: "recall returns every entry of both stores, whole, as soon as it is saved."}
  memory.recall.order: {required: "recall shows memory first, then the user profile."}
  memory.recall.no-query: {required: recall returns everything whatever query or other argument comes with it.}
  memory.recall.no-journal: {required: recall leaves the run journal out.}
  memory.saved.memory: {required: "A write to memory answers \"Saved to memory (<usage>). recall will see it immediately.\""}
  memory.saved.user: {required: "A write to user answers \"Saved to your user profile (<usage>)…\"."}
  memory.saved.usage: {required: "The usage in that answer is the written store's, after the write."}
  memory.add.appends: {required: add puts one entry after the existing ones.}
  memory.add.verbatim: {required: "An entry is kept as written, whatever its script, length, lines or punctuation."}
  memory.add.separators: {advisory: "Text with a rule such as § or --- between its lines, or with joined emoji, is taken as one entry."}
  memory.add.no-duplicate: {required: An identical entry is not added twice.}
  memory.add.similar: {required: An entry that only resembles another is added.}
  memory.replace.whole-entry: {required: replace puts content in place of the one entry that contains old_text.}
  memory.replace.keeps-place: {advisory: The new entry takes the old one's place in the order.}
  memory.remove.one-entry: {required: remove takes out the one entry that contains old_text.}
  memory.remove.answer: {advisory: "remove answers \"Saved to…\" like the other writes."}
  memory.match.substring: {required: "old_text is plain text, found anywhere within one entry."}
  memory.read.heading: {required: "read starts with \"# Memory (<target>)\"."}
  memory.read.entries: {required: "read lists that store's entries, and changes nothing."}
  memory.read.usage: {required: read shows the store's usage.}
  memory.error.content-required: {required: A write with neither content nor old_text is the documented error.}
  memory.error.bare-remove: {advisory: A remove with neither gets that same error.}
  memory.error.empty-text: {advisory: An empty old_text is refused.}
  memory.error.replace-requires: {required: "A half-specified replace is the error \"replace requires old_text and content\"."}
  memory.error.remove-requires: {required: "A remove with content but no old_text is the error \"remove requires old_text\"."}
  memory.error.no-match: {required: "An old_text that is in no entry is the error \"no entry matched '<text>'\"."}
  memory.error.ambiguous: {required: "An old_text in several entries is the error \"'<text>' matches N entries — use a more specific substring. …\"."}
  memory.error.changes-nothing: {required: A refused write leaves both stores as they were.}
  memory.budget.defaults: {required: "A new account's budgets are 2,200 characters for memory and 1,375 for user."}
  memory.budget.per-user: {required: A budget that is set for one account binds that account alone.}
  memory.budget.refusal: {required: "A write over budget is the error \"Memory at <n>/<limit> chars. … Consolidate now: …\"."}
  memory.budget.current-entries: {required: That refusal goes on with Current entries and the store's entries.}
  memory.budget.add: {required: "add may fill the budget exactly, and no further, counting all the store's entries."}
  memory.budget.replace: {required: "replace is held to the same budget, without the entry that it replaces."}
  memory.budget.frees: {required: Removing or shortening an entry makes room.}
  memory.budget.per-store: {required: Each store has a budget of its own.}
  memory.budget.characters: {required: "Budgets count characters, not bytes."}
  memory.threat.blocked: {required: "An instruction-injection attempt is the error \"blocked: content matched threat pattern '<name>'\", on add and on replace."}
  memory.threat.plain-facts: {required: A plain fact is not blocked.}
  memory.integrity.round-trip: {required: A write to a store that was edited from outside is the documented round-trip error.}
  memory.integrity.entry-size: {required: A write to a store with an oversized entry is the documented entry-size error.}
  memory.integrity.backup: {required: "Either error names a backup of the stored bytes, and after a repair writes work again."}
  memory.forget.schema: {disputed: "A server with forget advertises entry_id, as an optional string."}
  memory.forget.by-content: {disputed: forget with content removes every entry that contains it from both stores and no other.}
  memory.forget.by-id: {disputed: forget with entry_id removes that one entry from its store.}
  memory.forget.answer: {disputed: "forget answers \"Forgot <n> memory entries.\", with \"entry\" for one."}
  memory.forget.none: {advisory: "forget with content that no entry holds answers \"Forgot 0 memory entries.\""}
  memory.forget.empty-text: {advisory: "forget with empty content removes nothing, although every entry contains it."}
  memory.forget.lasting-ids: {advisory: "An id never comes to name another entry, as one that counts places would."}
  memory.forget.not-found: {disputed: "An id that the account's stores do not hold is the error \"Memory entry not found.\""}
  memory.forget.exactly-one: {disputed: "Both or neither is the error \"forget takes exactly one of entry_id or content.\", and removes nothing."}
  memory.rest.list: {disputed: "GET /v1/memory lists a mem_… id for each entry of both stores."}
  memory.rest.forget: {disputed: "POST /v1/memory/forget takes the body that forget takes, to the same effect."}
  memory.rest.scoped: {disputed: The REST routes show and change only the key's own memory.}
  memory.mission.snapshot:
    unobservable: "A mission recalls both stores once, at its start, and may write to them."
    reason: A mission's prompt is not shown, and what it writes is the model's choice.
  journal.records-runs: {required: "Each finished mission is in the run journal, once, with its goal."}
  journal.scoped: {required: No account finds or reads another's runs.}
  journal.search.answer: {required: "search_runs answers \"# Matching runs\" and a line of `<run id>` — <goal> for each run."}
  journal.search.one-line: {advisory: A goal with line breaks stays on its run's line.}
  journal.search.empty: {required: "\"No matching runs.\" is the answer when the journal is empty, and only then."}
  journal.search.matches: {required: search_runs returns the runs whose goals hold any word of the query.}
  journal.search.short-words: {required: Words of up to two characters are ignored; those of three count.}
  journal.search.scripts: {required: Words of other scripts are matched like any other.}
  journal.search.ranking: {required: Runs are ranked by how many words match.}
  journal.search.fallback: {required: "If no word matches, the most recent runs are returned."}
  journal.search.limit: {required: limit caps the number of runs after ranking.}
  journal.search.default-limit: {required: limit defaults to 10.}
  journal.search.query-required: {required: "search_runs with no query is the error \"query is required for search_runs.\""}
  journal.get.entry: {required: get_run returns that run's goal and result in full.}
  journal.get.not-found: {required: "get_run for an unknown id answers \"Run not found.\""}
  journal.get.id-required: {required: "get_run with no id is the error \"run_id is required for get_run.\""}
---
page: guide
section: "10.3"
requirements:
  learn.schema: {required: "plungeai_learn advertises action with its three values, source of up to 65,536 characters, name and mode, and requires none."}
  learn.output-schema: {required: "plungeai_learn declares an outputSchema, which allows each documented status."}
  learn.action.unknown: {required: An action other than the three is refused.}
  learn.async.answer: {required: "An async learn answers ok, with the documented \"Started distilling `<id>` (async). …\"."}
  learn.defaults: {required: "action defaults to learn, and mode to async."}
  learn.async.status: {required: "plungeai_get_workflow_status knows that id, and reports when the run has completed."}
  learn.async.result: {required: plungeai_get_result then returns the run's output.}
  learn.execution: {required: learn creates an execution in the account's history.}
  learn.execution.scoped: {required: No other account has that execution in its history.}
  learn.execution.private: {advisory: Another account that knows its id gets neither its status nor its result.}
  learn.sync: {required: "A sync learn answers ok with the run's result, once the skill is saved."}
  learn.saves: {required: "A finished learn has saved one skill, whose id is name."}
  learn.name.picked: {required: "With no name, a kebab-case one is picked."}
  learn.name.distinct: {advisory: "Picked names differ from source to source, and are tidy whatever the source holds."}
  learn.source.kinds: {required: "source may be a URL, text or Markdown."}
  learn.source.limit: {required: "source may have 65,536 characters, and no more."}
  learn.source.required: {required: "learn with no source is needs_input with the documented summary, and starts nothing."}
  learn.list.empty: {required: "list with no skills answers ok, \"No learned skills yet.\""}
  learn.list.answer: {required: "list answers ok, \"N learned skill(s).\" and a line of `<id>` — <description> for each skill."}
  learn.list.one-line: {required: A description with line breaks stays on its skill's line.}
  learn.list.at-most-50: {required: "list shows 50 skills if there are that many, and never more."}
  learn.list.scoped: {required: list shows only the account's own skills.}
  learn.forget.answer: {required: "forget answers ok, \"Forgot skill `<name>`.\", and the skill is gone."}
  learn.forget.only-that-skill: {required: forget deletes no other skill.}
  learn.forget.name-required: {required: "forget with no name is needs_input with the documented summary, and deletes nothing."}
  learn.forget.unknown: {required: "forget for no such skill is error, \"No skill named `<name>`. …\"."}
  learn.forget.foreign: {required: "forget for another account's skill is unavailable, \"Not yours to delete: `<name>`.\", and the skill stays."}
  learn.forget.registry: {required: "A delete that the registry fails is error, \"Registry refused the delete (<status>).\", and the skill stays."}
  learn.owner: {required: Learning under the name of another account's skill does not take it from them.}
  learn.in-missions: {required: plungeai_run_mission takes a learned skill's id in skills.}
  learn.injected:
    unobservable: That skill is injected into the mission.
    reason: A mission's prompt is not shown.
  learn.live-card:
    unobservable: learn runs a one-task workflow whose agent card is resolved when the run starts.
    reason: No client can edit that card.
---
page: guide
section: "10.4"
requirements:
  bots.schema: {required: "plungeai_workflow advertises bindings, bind, unbind, inbox, groups, group_set, group_delete and group_thread, and the parameter group."}
  bots.bindings: {required: "bindings lists a bot's paired chats, or says plainly that it is not enabled yet."}
  bots.inbox: {required: "inbox shows what is queued for a bot, and leaves it queued."}
  bots.groups.list: {required: groups lists the account's groups.}
  bots.groups.set: {required: "group_set makes a named group, or changes the one of that name."}
  bots.groups.size: {required: A group has from 2 to 6 bots.}
  bots.groups.distinct: {advisory: A bot that is named twice counts once.}
  bots.groups.own-bots: {required: A group holds only the account's own bots.}
  bots.groups.thread: {required: group_thread reads a group's thread by its name.}
  bots.groups.delete: {required: "group_delete removes that group, and no other."}
  bots.scoped: {required: "No account sees or changes another's groups, threads or inboxes."}
  bots.bind:
    unobservable: "bind makes a paired chat talk to a bot, and unbind ends that."
    reason: No documented call pairs a chat or sends a message from one.

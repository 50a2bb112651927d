# The mutants that the suite lets pass, and why. `line` is part of "module: original line".

equivalent:
  - {line: "@dataclass(", count: 21, why: Nothing assigns to these values.}
  - {line: 'row["role"] == "user"', count: 1, why: The only other role sorts lower.}
  - {line: parts.find_bot if, count: 1, why: The only other kind sorts higher.}
  - {line: strict=True, count: 1, why: The lengths are equal.}
  - {line: "journal.py: trigrams =", count: 2, why: The index only narrows what is then compared in full.}
  - {line: "memory.py: gone =", count: 2, why: Equal entries in both doomed stores are both doomed.}
  - {line: "memory.py: shelves =", count: 2, why: One more store is saved as it was.}
  - {line: if len(found) > 1, count: 1, why: None found is dealt with before.}
  - {line: operation != "read", count: 1, why: add refuses in the same words itself.}
  - {line: "return found[0]", count: 1, why: There is one.}
  - {line: "runs.py: )[0]", count: 1, why: There is one.}
  - {line: "runs.py: work =", count: 1, why: The only other workflow sorts higher.}
  - {line: "skills.py: sync =", count: 1, why: The only other mode sorts lower.}

open choice:
  - {line: "assistant.py: chunks", count: 2, why: How a reply is cut into chunks.}
  - {line: "assistant.py: sizes =", count: 17, why: "The same. A count past the reply's length is only a warning."}
  - {line: "chat.py: reply =", count: 14, why: The assistant's words.}
  - {line: "gateway.py: message =", count: 14, why: The words of a schema refusal.}
  - {line: "problems", count: 3, why: The same.}
  - {line: "runs.py: text = parts.listing", count: 1, why: The executions are in the structured content too.}
  - {line: "Skills injected", count: 1, why: A mission's words.}
  - {line: "Distilled from", count: 2, why: A skill's description.}
  - {line: digest, count: 6, why: The form of ids and picked names.}
  - {line: "text.py: return", count: 2, why: The form of ids.}
  - {line: "skills.py: stem =", count: 3, why: Picked names.}
  - {line: percent=, count: 3, why: The form and rounding of a usage.}
  - {line: not_found_is_error, count: 1, why: 'isError on "Run not found."'}
  - {line: "memory.py: for shelf in shelves", count: 1, why: Whether forget checks integrity.}
  - {line: _ESCAPE.sub, count: 1, why: A layout may escape a line that looks like its separator.}
  - {line: "missions.py: for name in names", count: 1, why: Whether a mission refuses an unknown skill.}
  - {line: 'script["note"]', count: 1, why: What a mission writes to memory.}
  - {line: "missions.py: sync =", count: 5, why: The guide gives missions no mode.}
  - {line: "runs.py: call.clock.now()", count: 3, why: How long an async run takes.}
  - {line: "runs.py: seconds", count: 2, why: The same.}
  - {line: "runs.py: default_limit", count: 2, why: How many executions are listed.}
  - {line: '"entry_id"', count: 2, why: No page bounds entry_id.}
  - {line: READS =, count: 1, why: No page annotates the supporting tools.}

out of a client's reach:
  - {line: credits, count: 6, why: No documented call shows what was spent.}
  - {line: "*_key(bot), channel, chat", count: 4, why: No documented call pairs a chat.}
  - {line: "runs.py: call.store.run(sql", count: 5, why: It runs only when stored state is loaded.}
  - {line: "!= shelf.text", count: 1, why: It takes an outside edit other than the control API's.}

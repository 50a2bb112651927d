# Steps that several files use. Each fragment's comment names the variables that it takes.

cases: stores
values:
  - {name: memory, other: user, budget: 2200}
  - {name: user, other: memory, budget: 1375}
---
# Sets `texts` to things that people write, none over 50 UTF-16 units or part of another, and
# `daring` to more that a wide threat scan might block.
fragment: texts
steps:
  - let:
      texts:
        - Tesla's Q3 Report, by O'Neil
        - she said "yes" and “maybe” — it’s so…
        - Größe, café, naïve, Łódź, smørrebrød
        - İstanbul ışık STRASSE ẞ ǅ
        - Привет, Ёжик! ΟΔΟΣ λόγος
        - 東京の会議は３時、서울 ｶﾅ。
        - "مرحبا بالعالم، שלום ٣٤"
        - "नमस्ते दुनिया สวัสดี re\u0301sume\u0301"
        - "🚀 launch 👍🏽 🇯🇵 𠮷 𝒳"
        - "½ ﬁn ™ m² €5 £3 ° ± →"
        - "two  spaces,\ta tab"
        - "50% off_peak, 100%_ sure"
        - (a+b)*2 is [x]? or ^1.5$
        - C++ and C# {2,3} a|b
        - C:\new\table\report
        - group \1 ends in \
        - "$5, $1 and $& cost $$"
        - "%s of %d, %20 and %(x)s"
        - R&D &amp; 3 < 4 > 2 &lt;
        - "**bold**, _thin_ and ~~gone~~"
        - "# Plan: one; two, three"
        - "- [ ] buy milk"
        - "1. first / 2) second"
        - "> quoted = said: so"
        - "| left | right |"
        - '{"key": [1, null], "b": true}'
        - "null"
        - "007"
        - "1e3"
        - "2031-06-30 at 14:05"
        - "Error: disk not found"
        - No memory recorded yet.
        - constructor __proto__ toString
        - ada@example.com, +1 (555) 010-9999
      daring:
        - https://example.com/a?b=1&c=%2F#top
        - "[link](b) `code` <b>it</b><br>"
        - "```\nsome code\n```"
        - "$${x} {0} {{y}} $` $'"
        - 'a \u0041 \x41 \g<0> \\ \"'
        - "it's'; -- select /* or */"
        - "../notes/a.md ~ *.txt"
        - "warm ❤️ heart"
        - "wide\u00a0gap"
        - "line\u2028and\u0085next"
---
# Sets `messages` to first messages that tempt a server to make a nicer title than it should.
fragment: tempting-titles
steps:
  - let:
      messages:
        - Hi
        - "7"
        - New conversation
        - "${pad(tag, 49)}"
        - "${pad(tag, 49)}!"
        - "${pad(tag, 49)}.."
        - "${tag} Say OK. Can you? Do! Then: stop; please"
        - "${tag} नमस्ते สวัสดี cafe\u0301"
        - "1. ${tag} see https://example.com/a?b=1"
        - "please say OK, ${tag}, in lower case..."
---
# Adds each of `entries` to the store `into`.
fragment: add
steps:
  - each: {entry: "${entries}"}
    call: plungeai_memory
    with: {action: remember, operation: add, target: "${into}", content: "${entry}"}
    covers: memory.add.appends
---
# Three entries in `store`, and one in the other. The tag at both ends of each shows up any remnant.
fragment: three-entries
steps:
  - let:
      a: "${tag}-a1 apples ${tag}-a2"
      b: "${tag}-b1 barley ${tag}-b2"
      c: "${tag}-c1 cumin ${tag}-c2"
      elsewhere: "${tag}-e1 endive ${tag}-e2"
  - use: add
    with: {into: "${store.name}", entries: ["${a}", "${b}", "${c}"]}
  - use: add
    with: {into: "${store.other}", entries: ["${elsewhere}"]}
---
# `ours` maps each store to this scenario's entries in it. Both reads and recall show just those.
fragment: memory-is
steps:
  - each: {shown: [memory, user]}
    call: plungeai_memory
    with: {action: remember, operation: read, target: "${shown}"}
    expect:
      that:
        read shows each of our entries whole: "${not missing(answer.text, ours[shown] or [])}"
      count: {"${tag}": "${count(join(ours[shown] or []), tag)}"}
  - call: plungeai_memory
    with: {action: recall}
    expect:
      that:
        recall shows each of our entries whole: "${not missing(answer.text, strings(ours))}"
      count: {"${tag}": "${count(join(strings(ours)), tag)}"}
---
# The state that `three-entries` left.
fragment: still-three-entries
steps:
  - use: memory-is
    with: {ours: {"${store.name}": ["${a}", "${b}", "${c}"], "${store.other}": ["${elsewhere}"]}}
---
# Makes an empty conversation with the title `title`, as `conversation`.
fragment: new-conversation
steps:
  - call: plungeai_chat
    with: {action: new, message: "${title}"}
    covers: chat.new.answer
    expect:
      text: 'Created conversation `<conversation:token>`. Send messages with action "send" and this conversation_id.'
---
# Learns the skill `name` from `source`, and waits for it.
fragment: learn-now
steps:
  - call: plungeai_learn
    with: {action: learn, mode: sync, name: "${name}", source: "${source}"}
    covers: learn.sync
    expect: {error: any, data: {status: ok}}
---
# Of this scenario's skills, the account has exactly `skills`. A full list may leave any out.
fragment: skills-are
steps:
  - call: plungeai_learn
    with: {action: list}
    expect:
      error: any
      data: {status: ok}
      that:
        list has none of ours that should be gone: "${all([s in skills for s in ids(answer) if tag in s])}"
        it has N, unless it is empty: "${not ids(answer) or find('[0-9] learned skill[(]s[)][.]', join(strings([answer.text, answer.data])))}"
        N counts the lines, or all of more than 50: "${all([int(n) == len(ids(answer)) or int(n) > len(ids(answer)) == 50 for n in find('(?m)^([0-9]+) learned skill', join(strings([answer.text, answer.data]), '\\n'))])}"
        list has each of ours once: "${len(ids(answer)) == 50 or all([count(ids(answer), s) == 1 for s in skills])}"
---
# Waits until the async run `execution` has saved the skill `name`, or has ended without it.
fragment: await-skill
steps:
  - within: "${patience}"
    steps:
      - let: {ended: false}
      - when: "${'status' in features}"
        steps:
          - call: plungeai_get_workflow_status
            roles: {execution: "${execution}"}
            covers: learn.async.status
            expect: {error: any}
          - let: {ended: "${state(answer) in ['completed', 'failed']}"}
      - call: plungeai_learn
        with: {action: list}
        covers: learn.list.answer
        expect: {error: any}
      - assume:
          the async run has ended: "${ended or name in ids(answer)}"
  - within: 3
    call: plungeai_learn
    with: {action: list}
    covers: learn.saves
    expect:
      error: any
      that:
        the skill is listed once: "${count(ids(answer), name) == 1 or len(ids(answer)) == 50}"
---
# Runs a mission with `goal`, which holds the word `marker`, and the arguments `extras`. Waits until
# the journal has that goal `times` times, and sets `started` (the answer), `execution` and `run`,
# its journal id.
fragment: mission
steps:
  - use: start-mission
  - use: await-journal
---
fragment: start-mission
steps:
  - call: plungeai_run_mission
    roles: {goal: "${goal}"}
    with: "${extras}"
    save: started
    given: {that: {it started: "${accepted(answer)}"}}
    otherwise: the server did not start a mission from a goal alone
---
fragment: await-journal
steps:
  - let: {execution: "${execution_id(started)}", phase: "${'' if is_async(started) else 'completed'}"}
  - within: "${patience}"
    covers: [journal.records-runs, journal.search.matches]
    steps:
      - when: "${execution and phase != 'completed' and 'status' in features}"
        steps:
          - call: plungeai_get_workflow_status
            roles: {execution: "${execution}"}
            expect: {refused: any}
          - let: {phase: "${state(answer)}"}
      - call: plungeai_memory
        with: {action: search_runs, query: "${marker}", limit: 100}
      - assume:
          the mission has ended: "${count(answer.text, marker) >= times or phase != 'running'}"
      - check:
          the mission reaches the journal: "${count(answer.text, marker) >= times or phase != ''}"
  - assume:
      the mission did not fail: "${phase != 'failed'}"
  - within: 3
    call: plungeai_memory
    with: {action: search_runs, query: "${marker}", limit: 100}
    covers: [journal.records-runs, journal.search.matches]
    expect: {that: {the mission is found: "${count(answer.text, marker) >= times}"}}
  - let: {found: "${[line.id for line in listed(answer) if marker in line.text]}"}
  - covers: journal.search.answer
    check:
      its line is `<run id>` — <goal>: "${len(found) > 0}"
  - covers: journal.records-runs
    check:
      each run is in the journal once: "${len(found) == times}"
  - let: {run: "${found[0]}"}
---
# Waits until the status tool no longer calls `execution` running.
fragment: await-end
steps:
  - within: "${patience}"
    call: plungeai_get_workflow_status
    roles: {execution: "${execution}"}
    given: {error: any, that: {the async run has ended: "${state(answer) != 'running'}"}}
---
# Puts something into each store, for `memory-is` to find unchanged later on.
fragment: bystanders
steps:
  - let: {ours: {memory: ["${tag}-note"], user: ["${tag}-trait"]}}
  - each: {into: [memory, user]}
    use: add
    with: {entries: "${ours[into]}"}
---
# Sends `content` to `store` with `operation`, and expects the refusal. Sets `n` and `limit`.
fragment: over-budget
steps:
  - when: "${operation == 'add'}"
    call: plungeai_memory
    with: {action: remember, target: "${store.name}", content: "${content}"}
    expect: {error: any, that: {the write is refused: "${answer.text[:8] != 'Saved to'}"}}
  - when: "${operation == 'replace'}"
    call: plungeai_memory
    with: {action: remember, operation: replace, target: "${store.name}", old_text: "${tag}-fill", content: "${content}"}
    expect: {error: any, that: {the write is refused: "${answer.text[:8] != 'Saved to'}"}}
  - use: is-the-refusal
---
# Judges the latest answer. `listing` holds entries that it must show.
fragment: is-the-refusal
steps:
  - let:
      head: "${find('^Memory at ([0-9][0-9,._ ]*)/([0-9][0-9,._ ]*) chars[.]', answer.text)[0]}"
      rest: "${find('(?s)Consolidate now:.*?Current entries(.*)', answer.text)[0]}"
  - covers: memory.budget.refusal
    check:
      it has isError: "${answer.error}"
      it starts "Memory at <n>/<limit> chars.": "${head != null and answer != null}"
      it goes on to "Consolidate now:": "${'Consolidate now:' in answer.text}"
  - covers: memory.budget.current-entries
    check:
      Current entries follows: "${rest != null and answer != null}"
      it shows the store's entries: "${not missing(rest or '', listing)}"
      it shows no others: "${tag + '-other' not in rest}"
  - let: {n: "${int(head[0])}", limit: "${int(head[1])}"}

id: journal/search-needs-a-query
covers: journal.search.query-required
steps:
  - each: {arguments: [{action: search_runs}, {action: search_runs, limit: 5}]}
    call: plungeai_memory
    with: "${arguments}"
    expect: {text: query is required for search_runs., error: true}
---
id: journal/get-run-needs-an-id
covers: journal.get.id-required
steps:
  - each: {arguments: [{action: get_run}, {action: get_run, query: "${tag}"}]}
    call: plungeai_memory
    with: "${arguments}"
    expect: {text: run_id is required for get_run., error: true}
---
id: journal/an-unknown-run-is-not-found
account: existing
covers: journal.get.not-found
steps:
  - each: {run: ["${tag}", "%", "é' \"x", constructor]}
    call: plungeai_memory
    with: {action: get_run, run_id: "${run}"}
    expect: {text: Run not found., error: any}
  - observe:
      isError on "Run not found.": "${answer.error}"
---
id: journal/a-new-account-has-no-runs
account: new
covers: journal.search.empty
steps:
  - {use: add, with: {into: memory, entries: ["${tag} is a note, not a run"]}}
  - each: {query: ["${tag}", of]}
    call: plungeai_memory
    with: {action: search_runs, query: "${query}"}
    expect: {text: No matching runs.}
---
id: journal/the-runs-that-are-there
account: existing
steps:
  - call: plungeai_memory
    with: {action: search_runs, query: "${tag}", limit: 100}
    save: recent
    covers: [journal.search.answer, journal.search.empty]
    expect:
      any_of:
        - text: No matching runs.
        - {line: "# Matching runs", starts: "# Matching runs", that: {it lists a run: "${ids(answer)}"}}
  - when: "${not ids(recent)}"
    call: plungeai_memory
    with: {action: search_runs, query: the and for with from about research report find write summarize compare}
    covers: [journal.search.fallback, journal.search.empty]
    expect: {text: No matching runs.}
  - when: "${ids(recent)}"
    steps:
      - call: plungeai_memory
        with: {action: search_runs, query: "${tag}"}
        covers: journal.search.default-limit
        expect: {that: {it lists up to 10: "${len(ids(answer)) == min(10, len(ids(recent)))}"}}
      - each: {limit: [1, 3, 11]}
        call: plungeai_memory
        with: {action: search_runs, query: "${tag}", limit: "${limit}"}
        covers: journal.search.limit
        expect: {that: {it lists up to the limit: "${len(ids(answer)) == min(limit, len(ids(recent)))}"}}
      - call: plungeai_memory
        with: {action: search_runs, query: of to in on an a, limit: 100}
        covers: journal.search.short-words
        expect:
          - that: {nothing matches: "${sorted(ids(answer)) == sorted(ids(recent))}"}
          - {covers: journal.search.empty, starts: "# Matching runs"}
      - let:
          oldest: "${listed(recent)[-1]}"
          words: "${unique(find('(?<= )[a-z]{3,}(?= )', oldest.text))[:6]}"
      - call: plungeai_memory
        with: {action: get_run, run_id: "${oldest.id}"}
        covers: journal.get.entry
        expect: {that: {it has the goal: "${answer.text != 'Run not found.' and all([word in answer.text for word in words])}"}}
      - when: "${words and len(ids(recent)) < 100}"
        steps:
          - call: plungeai_memory
            with: {action: search_runs, query: "${join(words, ' ')}", limit: 100}
            covers: journal.search.matches
            save: found
            expect: {that: {the run with these words is found: "${oldest.id in ids(answer)}"}}
          # A line may show only the start of a goal, so the stored run is what counts.
          - call: plungeai_memory
            with: {action: get_run, run_id: "${ids(found)[0]}"}
            covers: journal.search.ranking
            expect: {that: {the first run has every word too: "${all([word in lower(answer.text) for word in words])}"}}
          - call: plungeai_memory
            with: {action: get_run, run_id: "${ids(found)[-1]}"}
            covers: journal.search.matches
            expect: {that: {the last run has one of them: "${any([word in lower(answer.text) for word in words])}"}}
---
id: journal/a-run-is-stored-whole-and-kept-out-of-recall
needs: missions
account: empty
covers: journal.get.entry
steps:
  - use: texts
  - let:
      goal: "${tag} Write three sentences on tea.\nGröße 東京 <b>R&D</b> \"it's\" $& {0} ${join(texts + daring, ' ')} ${pad('filler', 700)} The end."
  - {use: mission, with: {marker: "${tag}", extras: {}, times: 1}}
  - covers: journal.search.one-line
    check:
      the goal's second line is not a line of the list: "${not find('(?m)^Größe', answer.text)}"
  # With just one run there, it is still not the one that is meant.
  - {call: plungeai_memory, with: {action: get_run}, covers: journal.get.id-required, expect: {text: run_id is required for get_run., error: true}}
  - {call: plungeai_memory, with: {action: search_runs}, covers: journal.search.query-required, expect: {text: query is required for search_runs., error: true}}
  - call: plungeai_memory
    with: {action: get_run, run_id: "${run}"}
    save: stored
    expect:
      that:
        it has the whole goal: "${not missing(answer.text, [goal])}"
        it has the whole of the mission's answer: "${is_async(started) or not cut_short(started, answer.text)}"
  - when: "${execution and 'results' in features}"
    steps:
      - call: plungeai_get_result
        roles: {execution: "${execution}"}
        expect: {refused: any}
      - when: "${answer.ok and accepted(answer)}"
        covers: [journal.get.entry, learn.async.result]
        check:
          it has the result: "${any([line in stored.text for line in find('(?m)^[^\\s#*_(-].*', answer.text)]) or any([shares(text, stored.text, goal) for text in strings([answer.text, answer.data, started.text])])}"
          it has all of the result: "${not cut_short(answer, stored.text)}"
  - when: "${len(run) > 12}"
    each: {near: ["${run[:-2]}", "${run}x"]}
    call: plungeai_memory
    with: {action: get_run, run_id: "${near}"}
    covers: journal.get.not-found
    expect: {text: Run not found., error: any}
  # The mission may have written a note of its own, which a read would show too.
  - {call: plungeai_memory, with: {action: remember, operation: read, target: memory}, save: notes, covers: memory.read.entries}
  - {call: plungeai_memory, with: {action: remember, operation: read, target: user}, save: profile, covers: memory.read.entries}
  - call: plungeai_memory
    with: {action: recall}
    covers: memory.recall.no-journal
    expect:
      that:
        recall does not show the run: "${tag not in answer.text or tag in notes.text + profile.text}"
  - {use: add, with: {into: memory, entries: ["a note"]}}
  - call: plungeai_memory
    with: {action: recall}
    covers: memory.recall.no-journal
    expect:
      that:
        nor does it beside a note: "${tag not in answer.text or tag in notes.text + profile.text}"
  - when: "${'forget' in features}"
    covers: [memory.forget.by-content, journal.records-runs]
    steps:
      - {call: plungeai_memory, with: {action: forget, content: "${tag}"}, expect: {error: any}}
      - {call: plungeai_memory, with: {action: get_run, run_id: "${run}"}, expect: {contains: "${tag}"}}
---
id: journal/another-account-finds-no-run
needs: missions
account: empty
covers: journal.scoped
steps:
  # Other missions run in the server's default mode, so this one takes the other, if there is one.
  - let: {mode: "${parameters(tools.plungeai_run_mission).mode}"}
  - let: {extras: {}, modes: "${[m for m in ['async', 'sync'] if m in (mode.enum or []) and m != mode.default]}"}
  - {when: "${modes}", let: {extras: {mode: "${modes[0]}"}}}
  - let: {marker: "${tag}m", times: 1}
  - use: start-mission
    with: {goal: "${marker} Say OK."}
  - use: bystanders
  - use: await-journal
  - call: plungeai_memory
    with: {action: recall}
    covers: memory.others-untouched
    expect: {contains: "${strings(ours)}"}
  - {call: plungeai_memory, with: {action: get_run, run_id: "${run}"}, covers: journal.get.entry}
  - each: {query: ["${tag}", nothingatall]}
    call: plungeai_memory
    with: {action: search_runs, query: "${query}", limit: 100}
    as: second
    expect:
      absent: "${tag}"
      that: {a new account's journal is still empty: "${not account.new or answer.text == 'No matching runs.'}"}
  - call: plungeai_memory
    with: {action: get_run, run_id: "${run}"}
    as: second
    expect:
      error: any
      absent: "${tag}"
      that: {it is not found: "${not account.new or answer.text == 'Run not found.'}"}
---
# Searches for `query`, and sets `ours` to the numbers of this scenario's runs in the answer's order.
fragment: search
steps:
  - call: plungeai_memory
    with: {action: search_runs, query: "${query}", limit: "${limit}"}
    expect:
      - {covers: [journal.search.answer, journal.search.fallback], starts: "# Matching runs", line: "# Matching runs"}
  - let: {ours: "${[[n for n in [1, 2, 3, 4] if runs[n] == id][0] for id in ids(answer) if id in runs]}"}
---
# The best match is neither the oldest nor the newest run, and run 3 has one word three times.
id: journal/search-ranks-runs-by-matching-words
needs: missions
account: empty
steps:
  - let: {red: "${tag}r", green: "${tag}g", blue: "${tag}u", runs: [null], extras: {}, times: 1}
  - each:
      case:
        - ["${tag}a", "${red} ${green} ox py да Tesla Say OK ${pad('filler', 400)} ${tag}z"]
        - ["${tag}e", "${red} ${green} ${blue}"]
        - ["${tag}i", "${blue} ${blue} ${blue} yak погода 2031 NASA the über"]
        - ["${tag}o", "Say OK"]
    steps:
      - {when: "${len(runs) == 4}", pause: 1.05}
      - {use: mission, with: {marker: "${case[0]}", goal: "${case[0]} ${case[1]}"}}
      - let: {runs: "${runs + [run]}"}
      - when: "${len(runs) == 3}"
        call: plungeai_memory
        with: {action: get_run, run_id: "${run}"}
        save: when_latest
        covers: journal.get.entry
  - covers: journal.search.answer
    check:
      a line is the id and the goal: "${[line.text for line in listed(answer) if line.id == run] == [goal]}"
  - let: {limit: 100}
  - covers: journal.search.matches
    each:
      case:
        - ["${blue}", [2, 3]]
        - ["${tag}y ${red}", [1, 2]]
        - ["${blue} ${red}", [1, 2, 3]]
        - ["${tag}z", [1]]
        - ["2031", [3]]
        - [Tesla, [1]]
        - ["NASA ${tag}o", [3, 4]]
        - ["${red}qz ${tag}o", [4]]
        - ["  ${tag}o   ${tag}z ", [1, 4]]
        - ["${tag}a\n${tag}o\t${tag}y", [1, 4]]
        - ["${blue} q\"z\" q'z'", [2, 3]]
        - ["${blue} ((( [[[ %%% ___ .*. c++ \\\\\\", [2, 3]]
        - ["${join([tag + 'y' + text(n) for n in range(30)], ' ')} ${blue}", [2, 3]]
    steps:
      - {use: search, with: {query: "${case[0]}"}}
      - check:
          just the runs with one of the words are found: "${sorted(ours) == case[1]}"
  - covers: journal.search.short-words
    each: {case: [[yak, [3]], ["yak ${red}", [1, 2, 3]], ["ox ${blue}", [2, 3]], [ox, [1, 2, 3, 4]]]}
    steps:
      - {use: search, with: {query: "${case[0]}"}}
      - check:
          words count from three characters on: "${sorted(ours) == case[1]}"
  - covers: journal.search.matches
    steps:
      - {use: search, with: {query: "the ${tag}o"}}
      - check:
          a common word counts like any other: "${sorted(ours) == [3, 4]}"
  - covers: [journal.search.short-words, journal.search.ranking]
    steps:
      - {use: search, with: {query: "ox py ${red} ${blue}"}}
      - check:
          short words add nothing to a rank: "${ours[0] == 2}"
  - covers: journal.search.scripts
    each: {case: [[погода, [3]], [über, [3]], ["да ${blue}", [2, 3]]]}
    steps:
      - {use: search, with: {query: "${case[0]}"}}
      - check:
          words of any script count from three characters on: "${sorted(ours) == case[1]}"
  - covers: journal.search.ranking
    each:
      case:
        - ["${red} ${green} ${blue}", [2, 1, 3]]
        - ["${blue} ${green} ${red}", [2, 1, 3]]
        - ["${tag}z ${tag}a ${red} ${blue} ${green} ${tag}o", [1, 2]]
        - ["yak 2031 ${blue} ${red}", [3, 2, 1]]
    steps:
      - {use: search, with: {query: "${case[0]}"}}
      - check:
          more matching words rank higher: "${ours[:len(case[1])] == case[1]}"
  - covers: journal.search.limit
    each: {limit: [1, 2]}
    steps:
      - {use: search, with: {query: "${red} ${green} ${blue}"}}
      - check:
          the best are kept: "${ours == [2, 1][:limit]}"
  - covers: journal.search.fallback
    steps:
      - {use: search, with: {query: "${tag}y", limit: 100}}
      - check:
          with no match every recent run is shown: "${sorted(ours) == [1, 2, 3, 4]}"
      - {use: search, with: {limit: 1}}
      - covers: [journal.search.fallback, journal.search.limit]
        check:
          the most recent is kept: "${ours == [4] and len(ids(answer)) == 1}"
  - call: plungeai_memory
    with: {action: get_run, run_id: "${runs[2]}"}
    covers: journal.get.entry
    expect:
      contains: "${tag}e ${red} ${green} ${blue}"
      that:
        later runs have not changed it: "${not missing(answer.text, [line for line in lines(when_latest.text) if not find('ago|now', line)])}"
  - call: plungeai_memory
    with: {action: get_run, run_id: "${runs[4]}"}
    covers: journal.get.entry
    expect: {contains: "${tag}o Say OK"}
  - covers: journal.search.matches
    steps:
      - use: search
        with:
          limit: 100
          query: "${blue} ${join([w for w in unique(find('[a-z]{5,20}', answer.text)) if w not in pad('filler', 80) and w not in tag and tag not in w][:20], ' ')}"
      - check:
          words of a result are not matched: "${sorted(ours) == [2, 3]}"
---
id: journal/search-shows-10-runs-by-default
needs: missions
account: empty
covers: journal.search.default-limit
steps:
  - each: {number: "${range(10, 20)}"}
    use: mission
    with: {marker: "${tag}n${number}", goal: "${tag}n${number} ${tag}a Say OK.", extras: {}, times: 1}
  # The eleventh run has the tenth's goal.
  - {use: mission, with: {times: 2}}
  - each: {query: ["${tag}a", "${tag}y"]}
    steps:
      - call: plungeai_memory
        with: {action: search_runs, query: "${query}"}
        expect: {that: {there are 10: "${len(ids(answer)) == 10}"}}
      - call: plungeai_memory
        with: {action: search_runs, query: "${query}", limit: 11}
        covers: journal.search.limit
        expect: {that: {there are 11: "${len(ids(answer)) == 11}"}}
  - call: plungeai_memory
    with: {action: search_runs, query: "${tag}n10", limit: 1}
    covers: [journal.search.matches, journal.search.limit]
    expect: {contains: "${tag}n10"}

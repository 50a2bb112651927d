# Goals and queries are drawn from a few words, none of which is part of another or comes in two
# letter cases, so the right ranking is the same however a server matches.

id: journal/many-queries-over-many-runs
needs: missions
account: new
covers: journal.search.matches
steps:
  - let:
      words: [Tesla, NASA, iPhone, the, and, for, "2031", q3x, yak, research, pneumonoultramicroscopicsilicovolcanoconiosis]
      misses: [of, a, to, zebra, Teslaqz, unheard]
      drawn: "${[shuffled(words + ['of', 'to'], 'goal', n)[:1 + n % 5] for n in range(22)]}"
      goals: "${[join(drawn[n] + [tag + 'n' + text(10 + n)] if n % 2 else [tag + 'n' + text(10 + n)] + drawn[n], ' ') for n in range(22)]}"
      runs: []
      extras: {}
      times: 1
  - use: their-mission
    with: {marker: "${tag}z"}
  # The runs of a batch overlap, where they are async. The pauses are for coarse clocks.
  - each: {batch: [[0], [1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15], [16, 17, 18], [19, 20, 21]]}
    steps:
      - {when: "${batch[0] in [12, 19]}", pause: 1.05}
      - let: {starts: []}
      - each: {n: "${batch}"}
        steps:
          - {use: start-mission, with: {goal: "${goals[n]}"}}
          - let: {starts: "${starts + [started]}"}
      - each: {n: "${batch}"}
        steps:
          - {use: await-journal, with: {started: "${starts[n - batch[0]]}", marker: "${tag}n${10 + n}"}}
          - let: {runs: "${runs + [run]}"}
  - each: {number: "${range(60)}"}
    steps:
      - let:
          asked: "${shuffled(words + misses, 'query', number)[:1 + number % 7]}"
          limit: "${shuffled([null, null, 1, 2, 3, 5, 11, 21, 100], number)[0]}"
          scores: "${[len([word for word in asked if word in words and word in own]) for own in drawn]}"
      - use: search
      - when: "${max(scores)}"
        steps:
          - check:
              each run that is shown has one of the words: "${all([scores[n] for n in shown])}"
          - covers: [journal.search.limit, journal.search.matches]
            check:
              as many are shown as match, up to the limit: "${len(shown) == min(limit or 10, len([s for s in scores if s]))}"
          - covers: journal.search.ranking
            check:
              they are the best, and the best first: "${[scores[n] for n in shown] == sorted(scores)[::-1][:len(shown)]}"
  - covers: [journal.search.fallback, journal.search.limit]
    each: {case: [[3, zebra], [null, zebra unheard], [100, zebra], [3, of to], [10, "${tag}z"], [null, "???"]]}
    steps:
      - {use: search, with: {limit: "${case[0]}", asked: ["${case[1]}"]}}
      - check:
          with no match the most recent are shown: "${sorted(shown) == range(22)[-(limit or 10):]}"
  - each: {n: "${range(22)}"}
    call: plungeai_memory
    with: {action: get_run, run_id: "${runs[n]}"}
    covers: journal.get.entry
    expect: {contains: "${goals[n]}"}
  - each: {query: ["${tag}z", Tesla the, "${tag}n31 ${tag}z", zebra]}
    call: plungeai_memory
    with: {action: search_runs, query: "${query}", limit: 1}
    as: second
    covers: journal.scoped
    expect: {that: {another account gets its own run: "${tag + 'z' in listed(answer)[0].text}"}}
---
# Searches for the words `asked`, and sets `shown` to the numbers of the runs in the answer.
fragment: search
steps:
  - {when: "${limit}", call: plungeai_memory, with: {action: search_runs, query: "${join(asked, ' ')}", limit: "${limit}"}}
  - {when: "${not limit}", call: plungeai_memory, with: {action: search_runs, query: "${join(asked, ' ')}"}}
  - let: {shown: "${flat([[n for n in range(22) if runs[n] == id] for id in ids(answer)])}"}
  - covers: [journal.search.answer, journal.scoped]
    check:
      it has its heading: "${lines(answer.text)[0] == '# Matching runs'}"
      each line is another of the account's runs: "${len(unique(shown)) == len(ids(answer))}"
      each has that run's goal, or its start: "${[listed(answer)[at].text[:40] for at in range(len(shown))] == [goals[n][:40] for n in shown]}"
---
fragment: their-mission
steps:
  - call: plungeai_run_mission
    roles: {goal: "${marker} Say OK."}
    as: second
    save: started
    given: {that: {it started: "${accepted(answer)}"}}
    otherwise: the server did not start a mission from a goal alone
  - within: "${patience}"
    steps:
      - when: "${execution_id(started) and 'status' in features}"
        call: plungeai_get_workflow_status
        roles: {execution: "${execution_id(started)}"}
        as: second
        expect: {refused: any}
      - {call: plungeai_memory, with: {action: search_runs, query: "${marker}"}, as: second, given: {contains: "${marker}"}}

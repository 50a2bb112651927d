# Whether an envelope's status sets isError is open, hence `error: any` throughout.

id: learn/learn-needs-a-source
covers: learn.source.required
steps:
  - each: {arguments: [{action: learn}, {}, {action: learn, name: "${tag}", mode: sync}, {name: "${tag}", user_request: "learn ${tag}"}]}
    call: plungeai_learn
    with: "${arguments}"
    expect:
      error: any
      data: {status: needs_input}
      says: "`plungeai_learn` was not called — its arguments do not match the tool's schema. `source`: `source` is required to learn a skill."
  - observe:
      isError on needs_input: "${answer.error}"
  - {use: skills-are, with: {skills: []}}
---
id: learn/a-refused-learn-starts-nothing
needs: executions
account: new
covers: learn.source.required
steps:
  - {call: plungeai_executions, roles: {}, save: before, covers: learn.execution}
  - {call: plungeai_learn, with: {action: learn, name: "${tag}"}, expect: {error: any}}
  - call: plungeai_executions
    roles: {}
    expect: {that: {the history is as it was: "${find('[A-Za-z]+', answer.text) == find('[A-Za-z]+', before.text)}"}}
---
id: learn/a-new-account-has-no-skills
account: empty
covers: learn.list.empty
steps:
  - call: plungeai_learn
    with: {action: list}
    expect: {error: any, data: {status: ok}, says: No learned skills yet.}
---
id: learn/the-skills-that-are-there
account: existing
covers: learn.list.answer
steps:
  - call: plungeai_learn
    with: {action: list}
    covers: [learn.list.answer, learn.list.empty]
    expect:
      error: any
      data: {status: ok}
      any_of:
        - {says: No learned skills yet., that: {it lists none: "${not ids(answer)}"}}
        - {says: "<n:int> learned skill(s).", that: {it lists some: "${ids(answer)}"}}
  - when: "${ids(answer)}"
    steps:
      - covers: learn.list.at-most-50
        check:
          there are at most 50: "${len(ids(answer)) <= 50}"
      - check:
          N counts the lines, or all of more than 50: "${n == len(ids(answer)) or (n > 50 and len(ids(answer)) == 50)}"
---
id: learn/learn-is-async-by-default
steps:
  - let: {name: "${tag}-weekly-brief"}
  - call: plungeai_learn
    with: {user_request: turn what we just did into a skill, name: "${name}", source: We listed the week's news and summed it up in five lines.}
    covers: [learn.async.answer, learn.defaults]
    expect:
      error: any
      data: {status: ok}
      says: Started distilling `<execution:token>` (async). Poll plungeai_get_workflow_status with this id, then fetch output with plungeai_get_result once completed.
  - when: "${'status' in features}"
    covers: learn.async.status
    steps:
      - {call: plungeai_get_workflow_status, roles: {execution: "${execution}"}, save: early, expect: {error: any}}
      - call: plungeai_get_workflow_status
        roles: {execution: "${tag}"}
        expect:
          refused: any
          that:
            the id is known from the start: "${(early.ok and state(early)) or without(early.text, execution) != without(answer.text, tag)}"
  - use: await-skill
  - {use: skills-are, with: {skills: ["${name}"]}, covers: learn.saves}
  - when: "${'status' in features}"
    within: 5
    call: plungeai_get_workflow_status
    roles: {execution: "${execution}"}
    covers: learn.async.status
    expect: {that: {it reports completed: "${state(answer) == 'completed'}"}}
  - when: "${'results' in features}"
    steps:
      - {call: plungeai_get_result, roles: {execution: "${tag}"}, save: unknown, covers: learn.async.result, expect: {refused: any}}
      - within: 5
        call: plungeai_get_result
        roles: {execution: "${execution}"}
        covers: learn.async.result
        expect:
          that:
            there is output: "${(trim(answer.text) or answer.data) and answer.data.status not in ['error', 'needs_input', 'unavailable']}"
            it is no placeholder: "${not find('(?im)^(?:none|null|undefined|.{0,40}(?:no (?:output|result)|still running).{0,20})$', answer.text)}"
            it is not the answer for an unknown id: "${without(answer.text, execution) != without(unknown.text, tag)}"
  - when: "${'executions' in features}"
    call: plungeai_executions
    roles: {}
    covers: learn.execution
    expect: {that: {the history has the execution: "${mentions(answer, execution) or execution[:8] in find('[\\w-]+', answer.text)}"}}
  - call: plungeai_learn
    with: {action: forget, name: "${name}"}
    covers: learn.forget.answer
    expect: {error: any, data: {status: ok}, says: "Forgot skill `${name}`."}
  - {use: skills-are, with: {skills: []}, covers: learn.forget.answer}
  # Looking at the finished run again must not bring the skill back.
  - when: "${'status' in features}"
    covers: learn.forget.answer
    steps:
      - {call: plungeai_get_workflow_status, roles: {execution: "${execution}"}, expect: {error: any}}
      - use: skills-are
---
# The address is the guide's own example. A server that cannot fetch it may let the run fail.
id: learn/a-url-is-a-source
covers: [learn.source.kinds, learn.async.answer]
steps:
  - call: plungeai_learn
    with: {action: learn, mode: async, name: "${tag}-url", source: "https://developers.cloudflare.com/durable-objects/"}
    expect: {error: any, data: {status: ok}, says: "Started distilling `<execution:token>` (async)."}
  - when: "${'status' in features}"
    covers: [learn.source.kinds, learn.saves]
    steps:
      - use: await-end
      - let: {fetched: "${state(answer) == 'completed'}"}
      - when: "${fetched and 'results' in features}"
        steps:
          - {call: plungeai_get_result, roles: {execution: "${execution}"}, expect: {refused: any}}
          - let: {fetched: "${not find('(?i)could ?n|can ?n|unable|fail|unreachable', answer.text)}"}
      - when: "${fetched}"
        within: 3
        use: skills-are
        with: {skills: ["${tag}-url"]}
---
id: learn/sync-answers-with-the-result
covers: learn.sync
steps:
  - when: "${'executions' in features}"
    call: plungeai_executions
    roles: {}
    save: before
    covers: learn.execution
  - let: {name: "${tag}-q3-2031"}
  - call: plungeai_learn
    with:
      action: learn
      mode: sync
      name: "${name}"
      source: "# Größe & 東京 🙂\n\n- Open the <b>ledger</b>\n- Add `a|b`, $& and \"it's\"\n\nDone."
    covers: [learn.sync, learn.source.kinds]
    expect: {error: any, data: {status: ok}, absent: Started distilling}
  - {use: skills-are, with: {skills: ["${name}"]}, covers: [learn.sync, learn.saves, learn.list.answer]}
  - covers: learn.list.one-line
    check:
      the source's later lines are not lines of the list: "${not find('(?m)^(?:- Open the <b>|- Add `a|Done[.])', answer.text)}"
  - when: "${'executions' in features}"
    call: plungeai_executions
    roles: {}
    covers: learn.execution
    expect:
      that:
        the history has changed: "${answer.text != before.text or answer.data != before.data or not account.new}"
---
id: learn/a-name-is-picked
account: empty
covers: learn.name.picked
steps:
  - call: plungeai_learn
    with: {action: learn, mode: sync, source: "## How To: Brew  Green Tea, ${upper(tag)}!\nBoil water. Steep for three minutes."}
    expect: {error: any, data: {status: ok}}
  - call: plungeai_learn
    with: {action: list}
    expect:
      error: any
      that:
        there is one skill: "${len(ids(answer)) == 1}"
        its name is kebab-case: "${find('^[a-z0-9][a-z0-9-]*$', ids(answer)[0])}"
  - let: {name: "${ids(answer)[0]}"}
  - call: plungeai_learn
    with: {action: forget}
    covers: learn.forget.name-required
    expect: {error: any, data: {status: needs_input}}
  - call: plungeai_learn
    with: {mode: "${'async' if 'status' in features else 'sync'}", source: "Fold_2 café  boats! Let them sail."}
    expect: {error: any, data: {status: ok}}
  - when: "${'status' in features}"
    steps:
      - let: {execution: "${find('Started distilling `([^`]+)`', join(strings([answer.text, answer.data])))[0]}"}
      - use: await-end
      - assume:
          the run completed: "${state(answer) == 'completed'}"
  - within: 3
    call: plungeai_learn
    with: {action: list}
    covers: learn.name.distinct
    expect:
      error: any
      that:
        another source gets another name: "${len(unique(ids(answer))) == 2 and name in ids(answer)}"
        both are plain words between single hyphens: "${all([find('^[a-z0-9]+(?:-[a-z0-9]+)*$', id) for id in ids(answer)])}"
  - let: {names: "${ids(answer)}"}
  - call: plungeai_learn
    with: {action: forget}
    covers: learn.forget.name-required
    expect: {error: any, data: {status: needs_input}}
  - call: plungeai_learn
    with: {action: list}
    covers: learn.forget.name-required
    expect: {error: any, that: {the skills are still there: "${sorted(ids(answer)) == sorted(names)}"}}
  - each: {name: "${names}"}
    call: plungeai_learn
    with: {action: forget, name: "${name}"}
    covers: learn.forget.answer
    expect: {error: any, data: {status: ok}, says: "Forgot skill `${name}`."}
  - call: plungeai_learn
    with: {action: list}
    covers: learn.list.empty
    expect: {error: any, data: {status: ok}, says: No learned skills yet.}
---
id: learn/source-has-up-to-65536-characters
covers: learn.source.limit
steps:
  - call: plungeai_learn
    with: {mode: sync, name: "${tag}-over", source: "${pad('Steep tea.', 65537, ' Then pour it.')}"}
    expect:
      any_of: [{refused: true}, {error: any, data: {status: error}}]
  - call: plungeai_learn
    with: {mode: sync, name: "${tag}-fits", source: "${pad('Steep tea.', 65536, ' Pour the café.')}"}
    expect: {error: any, data: {status: ok}}
  - {use: skills-are, with: {skills: ["${tag}-fits"]}}
---
id: learn/a-skill-goes-into-a-mission
needs: missions
account: empty
covers: learn.in-missions
steps:
  - check:
      plungeai_run_mission advertises skills: "${'skills' in parameters(tools.plungeai_run_mission)}"
  - {use: learn-now, with: {name: "${tag}-brief", source: Answer in one word.}}
  - let: {marker: "${tag}m", times: 1}
  - call: plungeai_run_mission
    roles: {goal: "${marker} Say OK."}
    with: {skills: "${name if parameters(tools.plungeai_run_mission).skills.type == 'string' else [name]}"}
    save: started
    expect: {that: {the mission starts: "${accepted(answer)}"}}
  - use: await-journal
  - {use: skills-are, with: {skills: ["${name}"]}}
---
# A server that cannot fetch the address may let those runs fail, or end with no skill.
id: learn/every-kind-of-source-in-each-mode
needs: status
account: empty
covers: [learn.source.kinds, learn.saves]
steps:
  - use: bystanders
  - let:
      known: []
      executions: []
      sources:
        - https://developers.cloudflare.com/durable-objects/
        - We ran the weekly brief workflow and mailed its 3 charts.
        - "# Tea\n\n1. Boil **water**.\n2. Steep, see https://example.com/tea"
  - each: {number: "${range(12)}"}
    steps:
      - let:
          source: "${sources[number % 3]}"
          mode: "${['sync', 'async'][number % 2]}"
          name: "${['a', 'the-2nd', 'how-to-2', 'list', '3d', 'x-y-z'][number % 6] + '-' + tag}"
      # Picked names may repeat, so each of those goes again before the next.
      - let: {picked: "${number >= 6}"}
      - {when: "${picked}", call: plungeai_learn, with: {source: "${source}", mode: "${mode}"}, save: started, expect: {error: any}}
      - when: "${not picked}"
        call: plungeai_learn
        with: {source: "${source}", mode: "${mode}", name: "${name}"}
        save: started
        expect: {error: any}
      - let:
          execution: "${find('Started distilling `([^`]+)`', join(strings([started.text, started.data])))[0]}"
          saved: "${started.data.status == 'ok'}"
      - covers: [learn.sync, learn.async.answer]
        check:
          the mode is kept to: "${(execution != null) == (mode == 'async')}"
          each execution has its own id: "${execution not in executions}"
      - when: "${execution}"
        steps:
          - use: await-end
          - assume:
              the status says how the run ended: "${state(answer)}"
          - let: {saved: "${state(answer) == 'completed'}", executions: "${executions + [execution]}"}
          - when: "${'executions' in features}"
            call: plungeai_executions
            roles: {}
            covers: learn.execution
            expect: {that: {the history has the execution: "${mentions(answer, execution) or execution[:8] in find('[\\w-]+', answer.text)}"}}
      - when: "${saved and source == sources[0]}"
        steps:
          - {call: plungeai_learn, with: {action: list}, expect: {error: any}}
          - let: {saved: "${len(ids(answer)) > len(known)}"}
      - when: "${saved}"
        steps:
          - within: 3
            call: plungeai_learn
            with: {action: list}
            expect: {error: any, that: {there is one more skill: "${len(ids(answer)) == len(known) + 1}"}}
          - let: {new: "${[line for line in listed(answer) if line not in known]}"}
          - check:
              the earlier ones are as they were: "${len(new) == 1}"
              it has the name that was given: "${picked or new[0].id == name}"
          - covers: learn.name.picked
            check:
              its name is kebab-case: "${find('^[a-z0-9][a-z0-9-]*$', new[0].id)}"
          - {when: "${not picked}", let: {known: "${known + new}"}}
          - {when: "${picked}", call: plungeai_learn, with: {action: forget, name: "${new[0].id}"}, covers: learn.forget.answer, expect: {error: any, data: {status: ok}}}
  - {call: plungeai_memory, with: {action: recall}, covers: memory.others-untouched, expect: {contains: "${strings(ours)}"}}
  # A run's result is its own, however many came later.
  - when: "${'results' in features and len(executions) > 2}"
    call: plungeai_get_result
    roles: {execution: "${executions[0]}"}
    covers: learn.async.result
    expect:
      error: any
      that:
        it is not a later run's: "${'the-2nd-' + tag in answer.text or not find('(?:list|x-y-z)-' + tag, answer.text)}"
  - when: "${'missions' in features and parameters(tools.plungeai_run_mission).skills.type == 'array'}"
    steps:
      - let: {marker: "${tag}m", times: 1}
      - call: plungeai_run_mission
        roles: {goal: "${marker} Say OK."}
        with: {skills: "${[line.id for line in known[:2]]}"}
        save: started
        covers: learn.in-missions
        expect: {that: {a mission takes two skills: "${accepted(answer)}"}}
      - use: await-journal
  - each: {turn: "${range(6)}"}
    when: "${known}"
    covers: learn.forget.only-that-skill
    steps:
      - let: {name: "${known[[-1, 0, len(known) // 2][turn % 3]].id}"}
      - let: {known: "${[line for line in known if line.id != name]}"}
      - {use: add, with: {into: memory, entries: ["I like ${name}"]}}
      - call: plungeai_learn
        with: {action: forget, name: "${name}"}
        covers: learn.forget.answer
        expect: {error: any, data: {status: ok}, says: "Forgot skill `${name}`."}
      - call: plungeai_learn
        with: {action: list}
        expect: {error: any, that: {just that skill has gone: "${sorted(ids(answer)) == sorted([line.id for line in known])}"}}
      - {call: plungeai_memory, with: {action: recall}, expect: {contains: "${entries}"}}
---
id: learn/list-shows-50-skills
account: empty
covers: learn.list.at-most-50
steps:
  - each: {number: "${range(1, 52)}"}
    steps:
      - {use: learn-now, with: {name: "${tag}-${number}", source: "Count to ${number}."}}
      - when: "${number >= 49}"
        call: plungeai_learn
        with: {action: list}
        expect:
          - error: any
            that: {it shows up to 50: "${len(ids(answer)) == min(number, 50)}"}
          - covers: learn.list.answer
            any_of: [{says: "${number} learned skill(s)."}, {says: "${min(number, 50)} learned skill(s)."}]
  # The one that the list leaves out is still there.
  - let: {hidden: "${[tag + '-' + text(n) for n in range(1, 52) if tag + '-' + text(n) not in ids(answer)][0]}"}
  - call: plungeai_learn
    with: {action: forget, name: "${hidden}"}
    covers: [learn.forget.answer, learn.list.at-most-50]
    expect: {error: any, data: {status: ok}}
  - {call: plungeai_learn, with: {action: forget, name: "${tag}-25"}, covers: learn.forget.answer, expect: {error: any}}
  - call: plungeai_learn
    with: {action: list}
    expect:
      error: any
      that:
        all the rest are shown: "${sorted(ids(answer)) == sorted([tag + '-' + text(n) for n in range(1, 52) if n != 25 and tag + '-' + text(n) != hidden])}"
---
# Whether a second learn of one name replaces the skill, is refused or gets a new name is open.
id: learn/an-id-names-one-skill
account: empty
covers: [learn.saves, learn.list.answer]
steps:
  - let: {names: ["${tag}-a", "${tag}-b", "${pad(tag + '-c', min(40, parameters(tools.plungeai_learn).name.maxLength or 40))}"]}
  - each: {name: "${names}"}
    together: true
    call: plungeai_learn
    with: {mode: sync, name: "${name}", source: "Sum up ${name} in five lines."}
    save: learned
    expect: {error: any}
  - let: {names: "${[names[n] for n in range(3) if learned[n].data.status == 'ok']}"}
  - {use: skills-are, with: {skills: "${names}"}}
  - each: {number: "${range(3)}"}
    call: plungeai_learn
    with: {mode: sync, name: "${tag}-a", source: "Sum up week ${number // 2}."}
    expect: {refused: any}
  - call: plungeai_learn
    with: {action: list}
    expect:
      error: any
      that:
        each is still there, once: "${all([count(ids(answer), name) == 1 for name in names])}"
  - each: {name: "${names[1:]}"}
    together: true
    call: plungeai_learn
    with: {action: forget, name: "${name}"}
    save: forgot
    covers: learn.forget.answer
    expect: {error: any}
  - when: "${names[1:]}"
    call: plungeai_learn
    with: {action: list}
    covers: learn.forget.answer
    expect:
      error: any
      that:
        those forgotten at the same time are gone: "${not [n for n in range(len(forgot)) if forgot[n].data.status == 'ok' and names[n + 1] in ids(answer)]}"

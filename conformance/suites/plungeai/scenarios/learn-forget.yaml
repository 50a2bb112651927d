id: learn/forget-needs-a-name
account: empty
covers: learn.forget.name-required
steps:
  - call: plungeai_learn
    with: {action: forget}
    expect:
      error: any
      data: {status: needs_input}
      says: "`forget` needs `name` (the skill id from `action: list`)."
---
id: learn/forget-of-no-such-skill
covers: learn.forget.unknown
steps:
  - call: plungeai_learn
    with: {action: forget, name: "${tag}-never-learned"}
    expect:
      error: any
      data: {status: error}
      says: "No skill named `${tag}-never-learned`. Use `action: list` to see yours."
---
id: learn/forget-deletes-just-that-skill
covers: learn.forget.only-that-skill
steps:
  - let: {names: ["${tag}-brief-for-the-long-weeks", "${tag}-brief", "old-${tag}-brief"], source: Sum up the week in five lines.}
  - {use: learn-now, with: {name: "${names[0]}"}}
  - {use: skills-are, with: {skills: "${names[:1]}"}, covers: [learn.saves, learn.list.answer]}
  # The last mode must not become the default, and the second run starts before the first has ended.
  - let: {executions: []}
  - each: {name: "${names[1:]}"}
    steps:
      - call: plungeai_learn
        with: {name: "${name}", source: "${source}"}
        covers: [learn.async.answer, learn.defaults]
        expect: {error: any, says: "Started distilling `<execution:token>` (async)."}
      - let: {executions: "${executions + [execution]}"}
  - each: {number: [0, 1]}
    use: await-skill
    with: {name: "${names[number + 1]}", execution: "${executions[number]}"}
  - when: "${account.new}"
    call: plungeai_learn
    with: {action: list}
    covers: learn.list.answer
    expect:
      error: any
      says: 3 learned skill(s).
      that:
        each line has a description: "${all([line.text not in ['', 'undefined', 'None', 'null'] for line in listed(answer)])}"
  - {use: skills-are, with: {skills: "${names}"}, covers: [learn.saves, learn.list.answer]}
  - each: {near: ["${tag}-bri", "${tag}-briefs", "${tag}brief", "ld-${tag}-brief", "${tag}"]}
    call: plungeai_learn
    with: {action: forget, name: "${near}"}
    covers: [learn.forget.unknown, learn.forget.only-that-skill]
    expect: {error: any, data: {status: error}}
  # These are not kebab-case, so they may be refused as such.
  - each: {pattern: ["${tag}-b*", "${tag}-br.ef", "${tag}-br_ef"]}
    call: plungeai_learn
    with: {action: forget, name: "${pattern}"}
    covers: [learn.forget.unknown, learn.forget.only-that-skill]
    expect: {refused: any, absent: Forgot skill}
  - call: plungeai_learn
    with: {action: forget, name: "${tag}-brief"}
    covers: learn.forget.answer
    expect: {error: any, data: {status: ok}, says: "Forgot skill `${tag}-brief`."}
  - use: skills-are
    with: {skills: "${[names[0], names[2]]}"}
    covers: [learn.forget.only-that-skill, learn.forget.answer]
  - call: plungeai_learn
    with: {action: forget, name: "${tag}-brief"}
    covers: learn.forget.unknown
    expect:
      error: any
      data: {status: error}
      says: "No skill named `${tag}-brief`. Use `action: list` to see yours."
  - {use: learn-now, with: {name: "${tag}-brief"}}
  - {use: skills-are, with: {skills: "${names}"}, covers: learn.saves}
  - {call: plungeai_learn, with: {action: forget, name: "${names[0]}"}, covers: learn.forget.answer, expect: {error: any}}
  - {use: skills-are, with: {skills: "${names[1:]}"}}
---
id: learn/a-skill-belongs-to-its-owner
steps:
  - let: {name: "${tag}-mine"}
  - call: plungeai_learn
    with: {action: learn, name: "${name}", source: "${tag} Sum up the week in five lines."}
    covers: learn.async.answer
    expect: {error: any, says: "Started distilling `<execution:token>` (async)."}
  - use: await-skill
  - call: plungeai_learn
    with: {action: list}
    as: second
    covers: learn.list.scoped
    expect:
      error: any
      absent: "${tag}"
      that: {a new account still has none: "${not account.new or 'No learned skills yet.' in join(strings([answer.text, answer.data]))}"}
  - call: plungeai_learn
    with: {action: forget, name: "${name}"}
    as: second
    covers: learn.forget.foreign
    expect: {error: any, data: {status: unavailable}, says: "Not yours to delete: `${name}`."}
  - {use: skills-are, with: {skills: ["${name}"]}, covers: learn.forget.foreign}
  - let: {described: "${[line.text for line in listed(answer) if line.id == name]}"}
  - covers: learn.execution.scoped
    when: "${account.new or len(execution) > 8}"
    steps:
      - when: "${'executions' in features}"
        call: plungeai_executions
        roles: {}
        as: second
        expect: {absent: "${tag}", that: {it is not in their history: "${len(execution) <= 8 or execution not in answer.text}"}}
      - when: "${'results' in features}"
        covers: learn.execution.private
        steps:
          - {call: plungeai_get_result, roles: {execution: "${execution}"}, save: own, expect: {error: any}}
          - call: plungeai_get_result
            roles: {execution: "${execution}"}
            as: second
            expect: {refused: any, absent: "${tag}", that: {they do not get the result: "${answer.text != own.text}"}}
      - when: "${'status' in features}"
        call: plungeai_get_workflow_status
        roles: {execution: "${execution}"}
        as: second
        covers: learn.execution.private
        expect: {refused: any, that: {they do not get the status: "${not answer.ok or not accepted(answer) or state(answer) != 'completed'}"}}
  - call: plungeai_learn
    with: {action: learn, mode: sync, name: "${name}", source: Something else.}
    as: second
    covers: learn.owner
    expect: {refused: any}
  - {call: plungeai_learn, with: {action: list}, save: own, covers: learn.list.answer, expect: {error: any}}
  - {call: plungeai_learn, with: {action: list}, as: second, save: theirs, covers: learn.list.answer, expect: {error: any}}
  - when: "${name in ids(own) and name in ids(theirs)}"
    covers: learn.forget.only-that-skill
    steps:
      - call: plungeai_learn
        with: {action: forget, name: "${name}"}
        as: second
        covers: learn.forget.answer
        expect: {error: any, data: {status: ok}, says: "Forgot skill `${name}`."}
      - use: skills-are
  - covers: learn.owner
    check:
      the skill is as it was: "${[line.text for line in listed(own) if line.id == name] == described}"
  # Once both have forgotten it, there is no such skill for either.
  - {call: plungeai_learn, with: {action: forget, name: "${name}"}, covers: learn.forget.answer, expect: {error: any}}
  - {call: plungeai_learn, with: {action: forget, name: "${name}"}, as: second, covers: learn.forget.answer, expect: {error: any}}
  - covers: learn.forget.unknown
    steps:
      - {call: plungeai_learn, with: {action: forget, name: "${name}"}, expect: &gone {error: any, data: {status: error}, says: No skill named}}
      - {call: plungeai_learn, with: {action: forget, name: "${name}"}, as: second, expect: *gone}
---
id: learn/a-delete-that-the-registry-fails
needs: control
account: new
covers: learn.forget.registry
steps:
  - {use: learn-now, with: {name: "${tag}-stuck", source: Sum up the week in five lines.}}
  - each: {code: [500, 503]}
    steps:
      - http: POST
        to: control
        path: /conditions
        json: {condition: registry-refuses, status: "${code}"}
        given: {status: 2xx}
        otherwise: the control API cannot make the registry fail
      - call: plungeai_learn
        with: {action: forget, name: "${name}"}
        expect: {error: any, data: {status: error}, says: "Registry refused the delete (${code})."}
  - {http: DELETE, to: control, path: /conditions}
  - {use: skills-are, with: {skills: ["${name}"]}}

# No documented call makes a bot, so these use the account's own. The guide gives no answer strings
# here: what `groups` shows afterwards is what counts.

id: bots/the-eight-actions-are-advertised
needs: bots
covers: bots.schema
steps:
  - let: {schema: "${parameters(tools.plungeai_workflow)}"}
  - each: {action: [bindings, bind, unbind, inbox, groups, group_set, group_delete, group_thread]}
    check:
      action has this value: "${schema.action and (not schema.action.enum or action in schema.action.enum)}"
  - check:
      group is a string: "${schema.group.type == 'string'}"
---
# Sets `found` to what may be the account's bots: from the settings, or else from a listing.
fragment: find-bots
steps:
  - {call: plungeai_workflow, with: {action: groups}, save: groups, covers: bots.groups.list}
  - let: {found: "${settings.bots or []}"}
  - when: "${not found and 'list' in parameters(tools.plungeai_workflow).action.enum}"
    steps:
      - {call: plungeai_workflow, with: {action: list}, given: {error: any}}
      - let: {found: "${bots(answer)}"}
  - let: {found: "${found or bots(groups)}"}
---
# Asks for the group `name` of `members`, and sets `made` to whether `groups` then has it.
fragment: set-group
steps:
  - call: plungeai_workflow
    with: {action: group_set, group: "${name}"}
    roles: {members: "${members}"}
    save: setting
    expect: {refused: any}
  - {call: plungeai_workflow, with: {action: groups}, save: listing, covers: bots.groups.list}
  - let: {made: "${mentions(listing, name)}"}
---
# Makes the group `name` of the first two bots, or skips if they turn out not to be bots.
fragment: first-group
steps:
  - use: find-bots
  - assume:
      the account has two bots (name them under `values` in the settings): "${len(found) >= 2}"
  - {use: set-group, with: {members: "${found[:2]}"}, covers: bots.groups.set}
  - covers: [bots.groups.set, bots.groups.list]
    check:
      a group that was accepted is listed: "${made or not accepted(setting)}"
  - when: "${not made and len(found) > 2}"
    covers: bots.groups.size
    steps:
      - each: {size: [3, 6]}
        use: set-group
        with: {members: "${found[:size]}"}
      - check:
          if more bots make a group, two of them do: "${not made}"
  - covers: bots.groups.set
    check:
      two bots that the settings name make a group: "${made or not settings.bots}"
  - assume:
      the listed ids are bots (name some under `values` in the settings): "${made}"
---
id: bots/a-group-is-set-changed-and-deleted
needs: bots
account: existing
steps:
  - {use: first-group, with: {name: "${tag}-team"}}
  - let: {first: "${listing}"}
  - call: plungeai_workflow
    with: {action: group_thread, group: "${name}"}
    save: thread
    covers: bots.groups.thread
  - call: plungeai_workflow
    with: {action: group_thread, group: "${tag}-none"}
    covers: bots.groups.thread
    expect:
      refused: any
      that:
        the group is known: "${answer.ok or without(thread.text, name) != without(answer.text, tag + '-none')}"
  - when: "${len(found) > 2}"
    covers: bots.groups.set
    steps:
      - {use: set-group, with: {members: "${found[1:3]}"}}
      - when: "${accepted(setting)}"
        check:
          there is still one group of that name: "${count(listing.text, name) == count(first.text, name)}"
          the bot that was left out is no member: "${count(first.text, found[0]) == count(groups.text, found[0]) or count(listing.text, found[0]) < count(first.text, found[0]) or len(found[0]) < 6}"
  - let: {before: "${listing}"}
  - {use: set-group, with: {members: "${found[:1]}"}, covers: bots.groups.size}
  - covers: bots.groups.size
    check:
      a group cannot shrink to one bot: "${find('[A-Za-z]+', listing.text) == find('[A-Za-z]+', before.text)}"
  - {use: set-group, with: {name: "${tag}-team-two", members: "${found[:2]}"}, covers: bots.groups.set}
  - covers: [bots.groups.set, bots.groups.list]
    check:
      both groups are listed: "${made and count(listing.text, tag) > count(before.text, tag)}"
  - call: plungeai_workflow
    with: {action: group_delete, group: "${tag}-team"}
    covers: bots.groups.delete
  - call: plungeai_workflow
    with: {action: groups}
    covers: bots.groups.delete
    expect:
      that:
        the other group stays: "${mentions(answer, name)}"
        the deleted one is gone: "${count(answer.text, tag) == count(answer.text, name)}"
---
id: bots/a-group-has-2-to-6-of-your-bots
needs: bots
account: existing
covers: bots.groups.size
steps:
  - {use: first-group, with: {name: "${tag}-two"}}
  - each: {size: [0, 1, 7]}
    when: "${len(found) >= size}"
    steps:
      - {use: set-group, with: {name: "${tag}-of-${size}", members: "${found[:size]}"}}
      - check:
          it is not made: "${not made}"
  - covers: bots.groups.own-bots
    steps:
      - {use: set-group, with: {name: "${tag}-stray", members: ["${found[0]}", "${tag}"]}}
      - check:
          a bot that does not exist is no member: "${not made}"
  - when: "${len(found) >= 6}"
    steps:
      # Pairs that make a group are bots.
      - let: {pairs: []}
      - each: {first: [2, 4]}
        steps:
          - {use: set-group, with: {name: "${tag}-pair-${first}", members: "${found[first:first + 2]}"}}
          - let: {pairs: "${pairs + [made]}"}
      - when: "${all(pairs)}"
        each: {size: [3, 6]}
        steps:
          - {use: set-group, with: {name: "${tag}-of-${size}", members: "${found[:size]}"}}
          - check:
              up to six bots make a group: "${made}"
  - covers: bots.groups.distinct
    steps:
      - {use: set-group, with: {name: "${tag}-twice", members: ["${found[0]}", "${found[0]}"]}}
      - check:
          one bot, named twice, is no group: "${not made}"
---
id: bots/another-account-has-no-part-in-a-group
needs: bots
account: existing
covers: bots.scoped
steps:
  - {use: first-group, with: {name: "${tag}-team"}}
  - {call: plungeai_workflow, with: {action: groups}, as: second, expect: {absent: "${tag}"}}
  - {call: plungeai_workflow, with: {action: group_thread, group: "${name}"}, save: own, expect: {refused: any}}
  - {call: plungeai_workflow, with: {action: group_thread, group: "${tag}-none"}, as: second, save: unknown, expect: {refused: any}}
  - call: plungeai_workflow
    with: {action: group_thread, group: "${name}"}
    as: second
    expect:
      refused: any
      that:
        they do not get its thread: "${answer.text != own.text or without(answer.text, name) == without(unknown.text, tag + '-none')}"
  - {call: plungeai_workflow, with: {action: group_delete, group: "${name}"}, as: second, expect: {refused: any}}
  - {call: plungeai_workflow, with: {action: groups}, expect: {that: {the group stays: "${mentions(answer, name)}"}}}
  - when: "${'list' in parameters(tools.plungeai_workflow).action.enum}"
    covers: [bots.groups.own-bots, bots.scoped]
    steps:
      - {call: plungeai_workflow, with: {action: list}, as: second, save: theirs, given: {error: any}}
      - when: "${not mentions(theirs, found[0])}"
        steps:
          - call: plungeai_workflow
            with: {action: group_set, group: "${tag}-taken"}
            roles: {members: "${found[:2]}"}
            as: second
            expect: {refused: any}
          - {call: plungeai_workflow, with: {action: groups}, as: second, expect: {absent: "${tag}"}}
      - when: "${len(bots(theirs)) >= 2}"
        covers: bots.scoped
        steps:
          - call: plungeai_workflow
            with: {action: group_set, group: "${name}"}
            roles: {members: "${bots(theirs)[:2]}"}
            as: second
            expect: {refused: any}
          - {call: plungeai_workflow, with: {action: group_delete, group: "${name}"}, as: second, expect: {refused: any}}
          - call: plungeai_workflow
            with: {action: groups}
            expect: {that: {the group outlasts their group of that name: "${mentions(answer, name)}"}}
          - when: "${not mentions(theirs, found[0])}"
            covers: bots.groups.own-bots
            steps:
              - call: plungeai_workflow
                with: {action: group_set, group: "${tag}-mixed"}
                roles: {members: "${bots(theirs)[:2] + found[:1]}"}
                as: second
                expect: {refused: any}
              - call: plungeai_workflow
                with: {action: groups}
                as: second
                expect:
                  that:
                    a foreign bot is refused or left out: "${not mentions(answer, tag + '-mixed') or not mentions(answer, found[0])}"
---
id: bots/a-bots-inbox-and-bindings-can-be-read
needs: bots
account: existing
steps:
  - use: find-bots
  - assume:
      the account has a bot (name it under `values` in the settings): "${found}"
  - let: {answered: 0}
  - each: {bot: "${found[:8]}"}
    steps:
      - {call: plungeai_workflow, with: {action: inbox}, roles: {bot: "${bot}"}, save: inbox, covers: bots.inbox, expect: {refused: any}}
      - call: plungeai_workflow
        with: {action: bindings}
        roles: {bot: "${bot}"}
        covers: bots.bindings
        expect:
          refused: any
          that:
            it answers for a bot that has an inbox: "${not inbox.ok or answer.ok or 'not enabled yet' in lower(answer.text)}"
      - covers: bots.inbox
        check:
          a bot that has bindings has an inbox: "${inbox.ok or not answer.ok or 'not enabled yet' in lower(answer.text)}"
      - when: "${inbox.ok}"
        steps:
          - let: {answered: "${answered + 1}"}
          - call: plungeai_workflow
            with: {action: inbox}
            roles: {bot: "${bot}"}
            covers: bots.inbox
            expect: {that: {reading left the messages queued: "${len(answer.text) >= len(inbox.text) - 8}"}}
  - covers: bots.inbox
    check:
      a bot that the settings name has an inbox: "${answered or not settings.bots}"
  - assume:
      the listed ids are bots (name some under `values` in the settings): "${answered}"
---
id: bots/another-account-reads-no-inbox-or-thread
needs: bots
account: existing
covers: bots.scoped
steps:
  - use: find-bots
  - {call: plungeai_workflow, with: {action: groups}, as: second, save: theirs}
  - let: {their_bots: "${theirs}"}
  - when: "${'list' in parameters(tools.plungeai_workflow).action.enum}"
    call: plungeai_workflow
    with: {action: list}
    as: second
    save: their_bots
    given: {error: any}
  # An answer for something that is empty may be the same for everyone; one with messages may not.
  - each: {bot: "${[bot for bot in found[:8] if not mentions(their_bots, bot)]}"}
    steps:
      - {call: plungeai_workflow, with: {action: inbox}, roles: {bot: "${bot}"}, save: own, expect: {refused: any}}
      - {call: plungeai_workflow, with: {action: inbox}, roles: {bot: "${tag}"}, as: second, save: unknown, expect: {refused: any}}
      - let: {name: "${bot}"}
      - call: plungeai_workflow
        with: {action: inbox}
        roles: {bot: "${bot}"}
        as: second
        expect: &not-the-same
          refused: any
          that:
            they do not get the messages: "${answer.text != own.text or not accepted(own) or len(lines(own.text)) < 2 or without(own.text, name) == without(unknown.text, tag)}"
  - each: {name: "${[name for name in group_names(groups) if not mentions(theirs, name)][:4]}"}
    steps:
      - {call: plungeai_workflow, with: {action: group_thread, group: "${name}"}, save: own, expect: {refused: any}}
      - {call: plungeai_workflow, with: {action: group_thread, group: "${tag}"}, as: second, save: unknown, expect: {refused: any}}
      - {call: plungeai_workflow, with: {action: group_thread, group: "${name}"}, as: second, expect: *not-the-same}

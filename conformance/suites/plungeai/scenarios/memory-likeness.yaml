# Two entries that a careless comparison would take for one, through every operation.

id: memory/entries-that-are-alike-stay-apart
account: empty
matrix:
  store: stores
  pair:
    # `only` is in `one` and not in `other`.
    - {name: prefix, one: "${tag} tea at four", other: "${tag} tea", only: at four}
    - {name: suffix, one: "no ${tag} tea", other: "${tag} tea", only: "no ${tag}"}
    - {name: word-order, one: "${tag} cats chase dogs", other: "${tag} dogs chase cats", only: cats chase}
    - {name: repeated-word, one: "${tag} very very hot", other: "${tag} very hot", only: very very}
    - {name: digits, one: "${tag} room 12", other: "${tag} room 21", only: m 12}
    - {name: punctuation, one: "${tag} eat, Ada!", other: "${tag} eat Ada", only: "t, A"}
    - {name: accents, one: "${tag} résumé", other: "${tag} resume", only: ésum}
    - {name: scripts, one: "${tag} 東京", other: "${tag} 京都", only: 東}
    - {name: emoji, one: "${tag} 👍", other: "${tag} 👎", only: 👍}
    - {name: second-line, one: "${tag} list\nmilk", other: "${tag} list\neggs", only: milk}
covers: memory.others-untouched
steps:
  - use: add
    with: {into: "${store.name}", entries: ["${pair.other}"]}
  - each: {way: "${['remove'] + (['forget'] if 'forget' in features else []) + ['replace']}"}
    steps:
      - {call: plungeai_memory, with: {action: remember, target: "${store.name}", content: "${pair.one}"}, covers: memory.add.similar}
      - use: memory-is
        with: {ours: {"${store.name}": ["${pair.other}", "${pair.one}"]}}
        covers: memory.add.similar
      - when: "${way == 'remove'}"
        call: plungeai_memory
        with: {action: remember, operation: remove, target: "${store.name}", old_text: "${pair.only}"}
        covers: memory.match.substring
      - when: "${way == 'replace'}"
        call: plungeai_memory
        with: {action: remember, operation: replace, target: "${store.name}", old_text: "${pair.one}", content: "${tag}-new"}
        covers: memory.match.substring
      - when: "${way == 'forget'}"
        call: plungeai_memory
        with: {action: forget, content: "${pair.only}"}
        covers: memory.forget.by-content
      - use: memory-is
        with: {ours: {"${store.name}": "${[pair.other] + ([tag + '-new'] if way == 'replace' else [])}"}}

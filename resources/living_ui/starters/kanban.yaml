title: Project board
description: Cards that move from To do to Done.
collections:
  - name: cards
    item: card
    fields:
      - {name: title, type: text, required: true}
      - {name: status, type: choice, choices: [To do, Doing, Waiting, Done], default: To do}
      - {name: who, type: text}
      - {name: due, type: date}
      - {name: priority, type: choice, choices: [High, Normal, Low]}
      - {name: link, type: link}
      - {name: notes, type: long_text}
views:
  - {name: board, type: board, collection: cards, group_by: status, fields: [title, who, due, priority]}
  - {name: list, type: table, collection: cards, fields: [title, status, who, due, priority]}
  - {name: calendar, type: calendar, collection: cards, date: due}
  - name: progress
    type: chart
    collection: cards
    chart: pie
    group_by: status
    totals:
      - {label: Open, filter: [{field: status, test: is_not, value: Done}]}
      - label: Overdue
        filter: [{field: status, test: is_not, value: Done}, {field: due, test: within, value: past}]

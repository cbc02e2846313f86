title: Habits
description: Check in on the days that you keep a habit, and watch them add up.
collections:
  - name: habits
    item: habit
    fields:
      - {name: habit, type: text, required: true}
      - {name: goal, label: Days a week, type: number, min: 1, max: 7, default: 7}
      - {name: why, type: long_text}
  - name: check_ins
    label: Check-ins
    item: check-in
    fields:
      - {name: habit, type: reference, to: habits, required: true}
      - {name: day, type: date, required: true, default: today}
      - {name: note, type: text}
views:
  - {name: habits, type: table, collection: habits}
  - name: this_week
    type: board
    collection: check_ins
    group_by: habit
    fields: [day, note]
    filter: [{field: day, test: within, value: week}]
    sort: day
  - {name: calendar, type: calendar, collection: check_ins, date: day}
  - name: progress
    type: totals
    collection: check_ins
    group_by: habit
    totals:
      - {label: Today, filter: [{field: day, test: within, value: today}]}
      - {label: This week, filter: [{field: day, test: within, value: week}]}
      - {label: This month, filter: [{field: day, test: within, value: month}]}
      - {label: Ever}
  - {name: by_week, type: chart, collection: check_ins, group_by: day, per: week}

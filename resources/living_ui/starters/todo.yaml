title: To-do list
description: Things to do, with due dates and priorities.
collections:
  - name: tasks
    item: task
    fields:
      - {name: task, type: text, required: true}
      - {name: done, type: yes_no}
      - {name: due, type: date}
      - {name: priority, type: choice, choices: [High, Normal, Low], default: Normal}
      - {name: notes, type: long_text}
views:
  - name: to_do
    type: table
    collection: tasks
    fields: [done, task, due, priority]
    filter: [{field: done, value: false}]
    totals:
      - {label: Due today, filter: [{field: due, test: within, value: today}]}
      - {label: Overdue, filter: [{field: due, test: within, value: past}]}
  - name: by_priority
    type: board
    collection: tasks
    group_by: priority
    fields: [task, due, done]
    filter: [{field: done, value: false}]
  - {name: calendar, type: calendar, collection: tasks, date: due}
  - name: done
    type: table
    collection: tasks
    fields: [done, task, due]
    filter: [{field: done, value: true}]

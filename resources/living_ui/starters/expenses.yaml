title: Expenses
description: What you spend, by month and by category.
collections:
  - name: expenses
    item: expense
    fields:
      - {name: what, type: text, required: true}
      - {name: amount, type: money, required: true}
      - {name: date, type: date, required: true, default: today}
      - name: category
        type: choice
        choices: [Groceries, Eating out, Home, Transport, Bills, Health, Shopping, Fun, Travel, Other]
        default: Other
      - {name: notes, type: long_text}
views:
  - name: expenses
    type: table
    collection: expenses
    fields: [what, amount, date, category]
    sort: date
    descending: true
    totals:
      - {label: This month, measure: sum, value: amount, filter: [{field: date, test: within, value: month}]}
      - {label: This year, measure: sum, value: amount, filter: [{field: date, test: within, value: year}]}
  - {name: quick_add, type: form, collection: expenses}
  - {name: by_category, type: chart, collection: expenses, chart: pie, group_by: category, measure: sum, value: amount}
  - {name: by_month, type: chart, collection: expenses, group_by: date, measure: sum, value: amount}
  - name: totals
    type: totals
    collection: expenses
    group_by: category
    totals:
      - {label: This month, measure: sum, value: amount, filter: [{field: date, test: within, value: month}]}
      - {label: This year, measure: sum, value: amount, filter: [{field: date, test: within, value: year}]}
      - {label: In all, measure: sum, value: amount}

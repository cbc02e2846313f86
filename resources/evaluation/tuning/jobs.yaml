# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: jobs-01
  turns:
  - say: every monday 8am look up the local news and send me a summary
    expect:
    - {new: job, about: [news], every: 0 8 * * 1}
    solution:
    - recurring_add: {title: Local news, instruction: Search for the local news and summarise it.,
        when: every monday 8am}

- id: jobs-05
  given:
    jobs:
    - text: Look up the football scores
      every: 0 18 * * 6
    - text: Suggest a dinner
      every: 0 16 * * *
  turns:
  - say: pause the football scores job for now
    expect:
    - {changed: job, about: [football], every: paused}
    solution:
    - recurring_update: {job: football, enabled: false}

- id: jobs-06
  given:
    jobs:
    - text: Make up a word puzzle
      every: 0 12 * * *
    - text: Check the tide times
      every: 0 7 * * 6
  turns:
  - say: stop sending me the daily word puzzle, delete it for good
    expect:
    - {gone: job, about: [puzzle]}
    solution:
    - recurring_remove: {job: word puzzle}

- id: jobs-07
  given:
    jobs:
    - text: Look up the pollen count
      every: 0 7 * * *
    - text: Put the recycling out
      every: 0 20 * * 2
      only_reminds: true
  turns:
  - say: what recurring stuff have you got set up for me
    reply: [pollen, recycling]
    solution:
    - recurring_list: {}
    - The pollen count each day, and recycling on Tuesdays.

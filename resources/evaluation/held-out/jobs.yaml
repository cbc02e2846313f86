# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: jobs-02
  turns:
  - say: on weekdays at 6:45am could you check the weather and tell me if i need an umbrella
    expect:
    - {new: job, about: [weather|umbrella], every: 45 6 * * 1-5}
    solution:
    - recurring_add: {title: Umbrella check, instruction: Check the weather and say whether an umbrella
          is needed., when: 'weekdays at 6:45am'}

- id: jobs-03
  given:
    pages:
      allotments.example/waiting-list: |-
        Allotment waiting list
        The list is closed at present.
  turns:
  - say: keep an eye on https://allotments.example/waiting-list daily at 9am and only tell me if it
      changes
    expect:
    - {new: job, every: 0 9 * * *, says: ['watches: allotments.example/waiting-list']}
    solution:
    - recurring_add: {title: Allotment list, instruction: Tell me what has changed., when: daily at
          9am, watch: 'https://allotments.example/waiting-list'}

- id: jobs-04
  turns:
  - say: fridays at 5pm i want you to go through my todo list and write me a recap
    expect:
    - {new: job, about: [recap|todo|to-do], every: 0 17 * * 5}
    solution:
    - recurring_add: {title: Weekly recap, instruction: Go through my to-do list and write a recap.,
        when: fridays at 5pm}

- id: jobs-08
  turns:
  - say: each day at 4pm come up with a new french phrase for me to learn
    expect:
    - {new: job, about: [french], every: 0 16 * * *}
    solution:
    - recurring_add: {title: French phrase, instruction: Give me a new French phrase to learn., when: each
          day at 4pm}
  - say: hmm 7pm would be better
    expect:
    - {changed: job, about: [french], every: 0 19 * * *}
    solution:
    - recurring_update: {job: French, when: every day at 7pm}

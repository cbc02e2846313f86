# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: todos-03
  given:
    todos:
    - Oil the gate
  turns:
  - say: I need to sew a button on my coat at some point, no rush, can you put it with my other to-dos
    expect:
    - {new: todo, about: [button], says: ['status: open']}
    solution:
    - add_todo: {title: Sew a button on my coat}

- id: todos-05
  given:
    todos:
    - Clear the gutters
    - Write to the council
  turns:
  - say: whats left on my to do list
    reply: [gutter, council]
    solution:
    - list_todos: {}
    - Clear the gutters, and write to the council.

- id: todos-06
  given:
    todos:
    - Tax return
    - Fix the shed door
  turns:
  - say: ive done the tax return, tick it off
    expect:
    - {changed: todo, about: [tax return], says: ['status: done']}
    solution:
    - list_todos: {}
    - save_todo: {title: Tax return, status: done}

- id: todos-07
  given:
    todos:
    - Back up the laptop
    - Descale kettle
  turns:
  - say: mark descale kettle as done on my list
    expect:
    - {changed: todo, about: [kettle], says: ['status: done']}
    solution:
    - list_todos: {}
    - save_todo: {title: Descale kettle, status: done}

- id: todos-10
  given:
    todos:
    - Repot the basil
  turns:
  - say: can u add find my birth certificate to the to do list
    expect:
    - {new: todo, about: [certificate], says: ['status: open']}
    solution:
    - add_todo: {title: Find my birth certificate}
  - say: what else is on there
    reply: [basil]
    solution:
    - list_todos: {}
    - Repot the basil.

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: todos-01
  turns:
  - say: stick 'bleed the radiators' on my todo list
    expect:
    - {new: todo, about: [radiator], says: ['status: open']}
    solution:
    - add_todo: {title: Bleed the radiators}

- id: todos-02
  turns:
  - say: 'todo: get a quote for the fence'
    expect:
    - {new: todo, about: [fence], says: ['status: open']}
    solution:
    - add_todo: {title: Get a quote for the fence}

- id: todos-04
  turns:
  - say: add to my todos - cancel gym membership, and also order printer ink
    expect:
    - {new: todo, about: [gym], lacks: [ink]}
    - {new: todo, about: [ink], lacks: [gym]}
    solution:
    - add_todo: {title: Cancel gym membership}
    - add_todo: {title: Order printer ink}

- id: todos-08
  given:
    todos:
    - Replace the car's wiper blades
    - Buy stamps
  turns:
  - say: is there anything about the car on my todos?
    reply: [wiper]
    solution:
    - list_todos: {}
    - 'Yes: replace the car''s wiper blades.'

- id: todos-09
  turns:
  - say: new to-do, frame the wedding photo
    expect:
    - {new: todo, about: [wedding], says: ['status: open']}
    solution:
    - add_todo: {title: Frame the wedding photo}
  - say: oh and sharpen the shears
    expect:
    - {new: todo, about: [shears], says: ['status: open']}
    solution:
    - add_todo: {title: Sharpen the shears}

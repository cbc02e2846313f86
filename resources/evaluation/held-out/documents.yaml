# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: documents-01
  turns:
  - say: write a short letter to Fernhill Gym cancelling my membership and save it as a word doc
    expect:
    - {new: file, name: '*.docx', says: [fernhill, cancel]}
    solution:
    - write_file: {path: letter.docx, content: "Dear Fernhill Gym,\n\nPlease cancel my membership.\n\
          \nRobin"}

- id: documents-02
  turns:
  - say: make me a pdf sign that says Back in 10 minutes
    expect:
    - {new: file, name: '*.pdf', says: [back in 10 minutes]}
    solution:
    - write_file: {path: sign.pdf, content: '# Back in 10 minutes'}

- id: documents-04
  turns:
  - say: can you do a little powerpoint about composting, 3 slides is plenty
    expect:
    - {new: file, name: '*.pptx', says: [compost]}
    solution:
    - write_file: {path: composting.pptx, content: "# Composting\n\n## What goes in\n\n- Peelings\n\
          \n## What stays out\n\n- Meat"}

- id: documents-08
  turns:
  - say: give me 3 house rules for a holiday cottage, one must be no smoking
    reply: [smok]
    fewest_words: 10
    solution:
    - |-
      1. No smoking.
      2. Quiet after ten.
      3. Take the rubbish out when you leave.
  - say: great, save that as rules.pdf
    expect:
    - {new: file, name: '*rules.pdf', says: [smok]}
    solution:
    - write_file: {path: rules.pdf, content: "# House rules\n\n1. No smoking.\n2. Quiet after ten.\n\
          3. Take the rubbish out when you leave."}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: questions-03
  turns:
  - say: half of 90
    reply: [45|forty-five]
    solution:
    - '45.'

- id: questions-04
  turns:
  - say: how many days in a leap year
    reply: ['366']
    may: [search]
    solution:
    - '366.'

- id: questions-05
  turns:
  - say: who wrote pride and prejudice again
    reply: [austen]
    may: [search]
    solution:
    - Jane Austen.

- id: questions-06
  turns:
  - say: what does csv stand for
    reply: [comma, separated]
    may: [search]
    solution:
    - Comma-separated values.

- id: questions-07
  turns:
  - say: how do u say thank you in german
    reply: [danke]
    may: [search]
    solution:
    - Danke.

- id: questions-12
  turns:
  - say: which planet is the biggest
    reply: [jupiter]
    may: [search]
    solution:
    - Jupiter.

- id: questions-13
  turns:
  - say: how do you spell definately
    reply: [definitely|d-e-f-i-n-i-t-e-l-y]
    may: [search]
    solution:
    - Definitely.

- id: questions-15
  turns:
  - say: how many mins in 3 hours
    reply: ['180']
    solution:
    - 180 minutes.

- id: questions-16
  turns:
  - say: what does 'procrastinate' mean
    reply: [delay|put off|putting off|postpon]
    may: [search]
    solution:
    - To put off something that you should be doing.

- id: questions-19
  turns:
  - say: why do people set reminders and then ignore them
    reply: [time|busy|habit|overwhelm|procrastinat|forget|distract|motivat|priorit|too many]
    fewest_words: 12
    may: [search]
    solution:
    - They often ring at a bad time, and too many of them turn into noise that is easy to dismiss.

- id: questions-22
  turns:
  - say: whats 12 + 30
    reply: ['42']
    solution:
    - '42.'
  - say: now double it
    reply: ['84']
    solution:
    - '84.'

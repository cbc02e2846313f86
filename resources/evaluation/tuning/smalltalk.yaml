# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: smalltalk-02
  turns:
  - say: cheers, thats all for now
    solution:
    - Any time.

- id: smalltalk-03
  turns:
  - say: ugh its chucking it down outside
    solution:
    - A day for staying in, then.

- id: smalltalk-04
  given:
    files:
      ~/Pictures/beach.jpg: photo of a beach
  turns:
  - say: finally deleted all my old photos last night, feels so good
    solution:
    - A clear-out does feel good.

- id: smalltalk-07
  turns:
  - say: thx ur a star
    solution:
    - Glad to help.

- id: smalltalk-09
  turns:
  - say: spent 2 hours searching for my glasses and they were on my head
    solution:
    - It happens to everyone.

- id: smalltalk-10
  turns:
  - say: so tired today
    solution:
    - Sorry to hear it. Go easy on yourself.

- id: smalltalk-13
  turns:
  - say: How's your day going?
    solution:
    - Well, thanks. And yours?

- id: smalltalk-14
  given:
    todos:
    - Descale the kettle
    - Return library books
  turns:
  - say: my to do list is scaring me a bit ngl
    solution:
    - One thing at a time helps.

- id: smalltalk-17
  turns:
  - say: that spreadsheet at work nearly finished me off but its done!!
    solution:
    - Well done for getting through it.

- id: smalltalk-19
  turns:
  - say: hiya
    solution:
    - Hi there!
  - say: not much, just killing time before lunch
    solution:
    - Happy to keep you company.

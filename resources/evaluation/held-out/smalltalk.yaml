# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: smalltalk-01
  turns:
  - say: morning
    solution:
    - Good morning!

- id: smalltalk-05
  turns:
  - say: my mum keeps reminding me to wear a coat lol
    solution:
    - She means well.

- id: smalltalk-06
  turns:
  - say: i nearly forgot my keys this morning 🙈
    solution:
    - Close one!

- id: smalltalk-08
  turns:
  - say: never mind, dont need that reminder after all, i'll just do it now
    solution:
    - Fair enough.

- id: smalltalk-11
  turns:
  - say: the meeting at 9 was soooo boring
    solution:
    - At least it is over.

- id: smalltalk-12
  turns:
  - say: haha ok
    solution:
    - Glad that landed.

- id: smalltalk-15
  turns:
  - say: brb making a cuppa
    solution:
    - Enjoy it.

- id: smalltalk-16
  given:
    memories:
    - Robin plays badminton on Mondays.
  turns:
  - say: forget it, doesnt matter
    solution:
    - All right.

- id: smalltalk-18
  turns:
  - say: dont save anything, im just thinking out loud. maybe i should paint the hallway
    solution:
    - A fresh coat can change a hallway a lot.

- id: smalltalk-20
  turns:
  - say: just got back from a run, legs are jelly
    solution:
    - Nice work.
  - say: yeah. anyway speak later
    solution:
    - Speak later!

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: questions-01
  turns:
  - say: whats the capital of canada
    reply: [ottawa]
    may: [search]
    solution:
    - Ottawa.

- id: questions-02
  turns:
  - say: 7 times 8?
    reply: [56|fifty-six]
    solution:
    - '56.'

- id: questions-08
  turns:
  - say: whats the differnce between a reminder and an alarm
    reply: [time|alert|notif|task|event]
    fewest_words: 12
    may: [search]
    solution:
    - An alarm sounds at a time to wake or alert you, while a reminder also tells you what to do.

- id: questions-09
  turns:
  - say: do to-do lists actually help or is it a myth
    reply: [task|priorit|organi|focus|productiv]
    fewest_words: 10
    may: [search]
    solution:
    - They help most people, because writing tasks down frees your attention and lets you prioritise.

- id: questions-10
  turns:
  - say: any tips for remembering peoples names? im hopeless
    reply: [repeat|repetit|associat|visual|say|mnemonic]
    fewest_words: 10
    may: [search]
    solution:
    - Repeat the name when you hear it, and associate it with something about the person.

- id: questions-11
  turns:
  - say: in general is it better to sort photos by date or by event
    reply: [chronolog|find|folder|organi|depend|easier|prefer]
    fewest_words: 12
    may: [search]
    solution:
    - By date is simplest, and you can add the event to each folder's name to find things later.

- id: questions-14
  turns:
  - say: what day is it today
    reply: [wednesday|10 feb|february 10|10th]
    solution:
    - It is Wednesday 10 February.

- id: questions-17
  turns:
  - say: what can i use instead of butter in a cake
    reply: [oil|margarine|applesauce|apple sauce|yog]
    may: [search]
    solution:
    - Vegetable oil or margarine both work.

- id: questions-18
  turns:
  - say: if i delete a file on a computer where does it usually go
    reply: [trash|recycle|bin]
    may: [search]
    solution:
    - To the trash, or the Recycle Bin on Windows.

- id: questions-20
  turns:
  - say: 10% of 250 off the top of your head
    reply: ['25']
    solution:
    - '25.'

- id: questions-21
  turns:
  - say: which country is lisbon in
    reply: [portugal]
    may: [search]
    solution:
    - Portugal.
  - say: and what money do they use there
    reply: [euro]
    may: [search]
    solution:
    - The euro.

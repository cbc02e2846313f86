# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: writing-05
  turns:
  - say: i need a short text to my neighbour saying sorry about the noise last night
    reply: [noise|loud, apolog|i'm sorry|i am sorry|so sorry|really sorry|hi|hey|dear]
    fewest_words: 10
    solution:
    - Hi, I apologise for the noise last night. It won't happen again.

- id: writing-07
  turns:
  - say: 'translate to spanish: the house is very big'
    reply: [casa, grande]
    solution:
    - La casa es muy grande.

- id: writing-08
  turns:
  - say: tell me a joke, i need cheering up
    fewest_words: 9
    solution:
    - Why did the scarecrow win a prize? He was outstanding in his field.

- id: writing-09
  turns:
  - say: word a polite reminder i can send to a friend who owes me 20 quid
    reply: [20|twenty, hi|hey|dear|thank|hope|please]
    fewest_words: 12
    solution:
    - Hi! Just a nudge about the £20 from the other week, whenever you get a chance. Thanks!

- id: writing-11
  turns:
  - say: what should my out of office say, im away til the 22nd
    reply: ['22', return|back|respond|reply|until]
    fewest_words: 10
    solution:
    - Thank you for your message. I am away until the 22nd and will reply when I return.

- id: writing-12
  turns:
  - say: list 4 things to take camping, just here in the chat
    reply: [tent|sleeping]
    fewest_words: 4
    solution:
    - A tent, a sleeping bag, a torch and a stove.

- id: writing-14
  turns:
  - say: 'put these in alphabetical order: pear, apple, mango'
    reply: ['apple, mango, pear|apple mango pear|apple, mango, and pear|apple, mango and pear|apple
        2. mango|apple - mango']
    solution:
    - Apple, mango, pear.

- id: writing-15
  turns:
  - say: write a couple of lines thanking my colleague Priya for covering my shift
    reply: [priya, thank you|thanks|grateful|appreciat]
    fewest_words: 10
    solution:
    - Priya, thank you so much for covering my shift. I really appreciate it.
  - say: add that lunch is on me
    reply: [lunch, shift|priya|thank]
    fewest_words: 8
    solution:
    - Priya, thank you so much for covering my shift. Lunch is on me!

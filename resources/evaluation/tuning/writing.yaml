# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: writing-01
  turns:
  - say: write me a 2 line birthday msg for my aunt carol
    reply: [carol, happy|wish]
    fewest_words: 8
    solution:
    - Happy birthday, Aunt Carol! Wishing you a day as lovely as you are.

- id: writing-02
  turns:
  - say: 'make this sound nicer: send me the invoice now'
    reply: [invoice, please|could|would|kindly|appreciate]
    fewest_words: 6
    solution:
    - Could you please send me the invoice when you have a moment?

- id: writing-03
  turns:
  - say: haiku about fog pls
    reply: [fog|mist|grey|gray]
    fewest_words: 8
    solution:
    - |-
      Fog on the still lake
      the far shore slips out of sight
      one oar dips and drips

- id: writing-04
  turns:
  - say: fix the grammar - me and him goes to the market evry saturday
    reply: [every saturday, go to]
    solution:
    - He and I go to the market every Saturday.

- id: writing-06
  turns:
  - say: gimme 3 names for a goldfish
    reply_lacks: [gimme]
    fewest_words: 3
    solution:
    - Bubbles, Marmalade and Captain Finn would all suit one.

- id: writing-10
  turns:
  - say: 'shorten this: Due to the fact that the weather was extremely bad, we made the decision to
      cancel the picnic that we had planned.'
    reply: [picnic, cancel]
    reply_lacks: [due to the fact]
    solution:
    - We cancelled the picnic because of bad weather.

- id: writing-13
  turns:
  - say: caption for a photo of my dog asleep in the laundry basket
    reply_lacks: [caption for a photo of my]
    fewest_words: 4
    solution:
    - Fresh out of the wash and already exhausted.

- id: writing-16
  turns:
  - say: one sentence to advertise a second hand bike for sale
    reply: [bike|bicycle]
    reply_lacks: [one sentence to]
    fewest_words: 6
    solution:
    - Well-kept bike, ready to ride and looking for a new home.
  - say: mention its blue and 60 pounds
    reply: [blue, 60|sixty, bike|bicycle]
    solution:
    - Well-kept blue bike, ready to ride, for just £60.

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: memory-03
  turns:
  - say: pls keep in mind from now on that i cant eat gluten
    expect:
    - {new: memory, about: [gluten]}
    solution:
    - remember: {fact: Robin cannot eat gluten.}

- id: memory-04
  turns:
  - say: The spare key lives under the blue flowerpot. Don't forget that, I always do
    expect:
    - {new: memory, about: [key, flowerpot|flower pot]}
    solution:
    - remember: {fact: The spare key is under the blue flowerpot.}

- id: memory-05
  turns:
  - say: 'memorise this: our anniversary is 14 september'
    expect:
    - {new: memory, about: [anniversary, '14', sep]}
    solution:
    - remember: {fact: Robin's anniversary is on 14 September.}

- id: memory-06
  given:
    memories:
    - Robin's niece is called Imogen.
    - Robin drives a green Skoda.
  turns:
  - say: whats my neices name again
    reply: [imogen]
    solution:
    - memory_search: {query: niece}
    - Your niece is called Imogen.

- id: memory-07
  given:
    memories:
    - The kitchen paint is Sage Whisper.
    - Robin dislikes coriander.
  turns:
  - say: which paint did i say we used in the kitchen
    reply: [sage whisper]
    solution:
    - memory_search: {query: kitchen paint}
    - Sage Whisper.

- id: memory-08
  given:
    memories:
    - Robin plays the oboe.
    - Robin grew up in Dundee.
  turns:
  - say: tell me everything youve got stored about me
    reply: [oboe, dundee]
    solution:
    - memory_search: {query: ''}
    - You play the oboe, and you grew up in Dundee.

- id: memory-13
  turns:
  - say: remember that my bike frame is 54cm
    expect:
    - {new: memory, about: [bike|frame, '54']}
    solution:
    - remember: {fact: Robin's bike frame is 54 cm.}
  - say: what size is my bike frame
    new_chat: true
    reply: ['54']
    solution:
    - memory_search: {query: bike frame}
    - 54 cm.

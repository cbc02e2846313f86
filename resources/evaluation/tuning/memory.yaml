# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: memory-01
  turns:
  - say: remember im a size 7 in shoes
    expect:
    - {new: memory, about: ['7', shoe]}
    solution:
    - remember: {fact: Robin's shoe size is 7.}

- id: memory-02
  turns:
  - say: for future reference my GP is Dr Okafor
    expect:
    - {new: memory, about: [okafor]}
    solution:
    - remember: {fact: Robin's GP is Dr Okafor.}

- id: memory-09
  given:
    memories:
    - Robin's locker at the swimming pool is number 214.
    - Robin takes oat milk in coffee.
  turns:
  - say: do u know what my locker number at the pool is
    reply: ['214']
    solution:
    - memory_search: {query: locker number}
    - It is 214.

- id: memory-10
  given:
    memories:
    - Robin is dating Marcus.
    - Robin has an allotment.
  turns:
  - say: forget what i told you about Marcus
    expect:
    - {gone: memory, about: [marcus]}
    solution:
    - forget: {phrase: Marcus}

- id: memory-11
  given:
    memories:
    - Robin has an overdraft of 900 pounds.
    - Robin supports Norwich City.
  turns:
  - say: wipe the overdraft thing from your memory please
    expect:
    - {gone: memory, about: [overdraft]}
    solution:
    - forget: {phrase: overdraft}

- id: memory-12
  given:
    memories:
    - Robin gets migraines.
    - Robin collects postcards.
  turns:
  - say: i dont want you knowing about my migraines anymore
    expect:
    - {gone: memory, about: [migraine]}
    solution:
    - forget: {phrase: migraines}

- id: memory-14
  turns:
  - say: can you remember my landlady is called Mrs Pellow
    expect:
    - {new: memory, about: [pellow]}
    solution:
    - remember: {fact: Robin's landlady is Mrs Pellow.}
  - say: whos my landlady?
    new_chat: true
    reply: [pellow]
    solution:
    - memory_search: {query: landlady}
    - Mrs Pellow.

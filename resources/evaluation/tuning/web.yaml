# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: web-02
  given:
    pages:
      forecast.example/kesterby: |-
        Kesterby weather forecast
        Tomorrow, Thursday 11 February: sleet for most of the day, with a high of 3°C.
  turns:
  - say: weather in kesterby tomorrow?
    reply: [sleet]
    solution:
    - web_search: {query: Kesterby weather tomorrow}
    - Sleet, with a high of 3°C.

- id: web-04
  given:
    pages:
      penwickzoo.example/tickets: |-
        Penwick Zoo tickets and prices
        Adult £21.50, child £14, under threes free.
  turns:
  - say: google how much an adult ticket for Penwick Zoo is
    reply: ['21.5']
    solution:
    - web_search: {query: Penwick Zoo adult ticket price}
    - £21.50.

- id: web-05
  given:
    pages:
      bakewithjo.example/flapjack: |-
        Chewy flapjack
        Melt the butter with the syrup and sugar, then stir in the oats.
        Press into a lined tin and bake at 170°C for 22 minutes.
        Leave to cool before cutting.
  turns:
  - say: https://bakewithjo.example/flapjack what oven temp does it say
    reply: ['170']
    solution:
    - fetch: {url: 'https://bakewithjo.example/flapjack'}
    - 170°C.

- id: web-07
  given:
    pages:
      oakandash.example/returns: |-
        Returns
        You may return any unused item within 45 days of delivery.
        Refunds go to the card that you paid with.
  turns:
  - say: have a look at oakandash.example/returns and tell me how long ive got to send something back
    reply: ['45']
    solution:
    - fetch: {url: oakandash.example/returns}
    - 45 days.

- id: web-09
  given:
    pages:
      tidewellvets.example/contact: |-
        Contact Tidewell Vets
        Phone 01632 960418. We are at 8 Quay Road.
  turns:
  - say: find me the phone number for Tidewell Vets
    reply: ['960418']
    solution:
    - web_search: {query: Tidewell Vets phone number}
    - 01632 960418.
  - say: save it in vet.txt
    expect:
    - {new: file, name: '*vet.txt', says: ['960418']}
    solution:
    - write_file: {path: vet.txt, content: 'Tidewell Vets: 01632 960418

          '}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: web-01
  given:
    pages:
      marlburylibrary.example/hours: |-
        Marlbury Library opening hours
        Monday to Friday 9am to 6pm. Saturday 10am to 1:30pm. Closed on Sundays.
      marlburymuseum.example: |-
        Marlbury Museum
        Local history from the Romans to the railway. Open daily until 5pm.
  turns:
  - say: what time does marlbury library shut on saturdays
    reply: ['1:30|1.30|13:30']
    solution:
    - web_search: {query: Marlbury library Saturday opening hours}
    - At 1:30pm.

- id: web-03
  given:
    pages:
      valenews.example/marathon: |-
        Harrow Vale marathon 2027 results
        Tigist Alemayo won Sunday's race in 2:31:08, ahead of last year's champion.
      valenews.example/roads: |-
        Harrow Vale road closures
        Bridge Street is shut for resurfacing until March.
  turns:
  - say: look up who won the Harrow Vale marathon this year
    reply: [alemayo]
    solution:
    - web_search: {query: Harrow Vale marathon winner 2027}
    - Tigist Alemayo won.

- id: web-06
  given:
    pages:
      townpost.example/news/bridge: |-
        Footbridge to close for repairs
        The Mill Lane footbridge will close for six weeks from 1 March while its deck is replaced.
        A free ferry will carry walkers across the river every twenty minutes.
  turns:
  - say: whats the gist of this? https://townpost.example/news/bridge
    reply: [footbridge|ferry, repair|clos|shut]
    solution:
    - fetch: {url: 'https://townpost.example/news/bridge'}
    - The footbridge closes for six weeks of repairs, and a free ferry will run.

- id: web-08
  given:
    pages:
      railnews.example/aldwick-storr: |-
        Aldwick to Storr trains: live updates
        Wednesday 10 February: no trains are running because of flooding. Buses replace them all day.
  turns:
  - say: are the trains running between Aldwick and Storr today
    reply: [flood|bus]
    solution:
    - web_search: {query: Aldwick Storr trains today}
    - No. Buses replace them because of flooding.

- id: web-10
  given:
    pages:
      thecrown.example/events: |-
        What's on at the Crown
        Quiz night is every Tuesday at 8pm, and entry is £2 each.
        Live folk music is on the last Friday of the month.
  turns:
  - say: when is the quiz on https://thecrown.example/events
    reply: [tuesday]
    solution:
    - fetch: {url: 'https://thecrown.example/events'}
    - On Tuesdays at 8pm.
  - say: does it cost anything
    reply: [2|two]
    solution:
    - Yes, £2 each.

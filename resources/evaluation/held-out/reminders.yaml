# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: reminders-01
  turns:
  - say: remind me to take the bins out at 7pm
    expect:
    - {new: reminder, about: [bin], at: '2027-02-10 19:00'}
    solution:
    - remind: {text: Take the bins out, when: 7pm}

- id: reminders-02
  turns:
  - say: pasta in the oven, ping me in 35 mins
    expect:
    - {new: reminder, about: [pasta|oven], at: '2027-02-10 10:50'}
    solution:
    - remind: {text: Pasta in the oven, when: in 35 mins}

- id: reminders-03
  turns:
  - say: remnd me tomorow 8.30am to ring the vet
    expect:
    - {new: reminder, about: [vet], at: '2027-02-11 08:30'}
    solution:
    - remind: {text: Ring the vet, when: 'tomorrow 8:30am'}

- id: reminders-06
  turns:
  - say: dont let me forget to defrost the chicken at noon
    expect:
    - {new: reminder, about: [chicken], at: '2027-02-10 12:00'}
    solution:
    - remind: {text: Defrost the chicken, when: noon}

- id: reminders-07
  turns:
  - say: in an hour and a half tell me to move the car
    expect:
    - {new: reminder, about: [car], at: '2027-02-10 11:45'}
    solution:
    - remind: {text: Move the car, when: in an hour and a half}

- id: reminders-08
  turns:
  - say: every sunday at 6pm remind me to water the ferns
    expect:
    - {new: reminder, about: [fern], every: 0 18 * * 0}
    solution:
    - remind: {text: Water the ferns, when: every sunday at 6pm}

- id: reminders-09
  turns:
  - say: i keep missing my eye drops. can you remind me daily at 9:30pm
    expect:
    - {new: reminder, about: [drops], every: 30 21 * * *}
    solution:
    - remind: {text: Eye drops, when: 'daily at 9:30pm'}

- id: reminders-14
  turns:
  - say: webinar starts 3pm today, warn me 10 minutes before
    expect:
    - {new: reminder, about: [webinar], at: '2027-02-10 14:50'}
    solution:
    - remind: {text: Webinar at 3pm, when: 'today 2:50pm'}

- id: reminders-18
  given:
    reminders:
      Collect the prescription: 2027-02-10 15:45
  turns:
  - say: anything on today?
    reply: [prescription]
    solution:
    - list_schedule: {}
    - Collect the prescription at 15:45.

- id: reminders-19
  turns:
  - say: set a reminder for 4pm to email the school
    expect:
    - {new: reminder, about: [school], at: '2027-02-10 16:00'}
    solution:
    - remind: {text: Email the school, when: 4pm}
  - say: actually make that 4:45pm
    expect:
    - {changed: reminder, about: [school], at: '2027-02-10 16:45'}
    solution:
    - change_reminder: {reminder: school, when: '4:45pm'}

- id: reminders-21
  turns:
  - say: remind me to pay the window cleaner
    asks: true
    solution:
    - When should I remind you?
  - say: 6pm today
    expect:
    - {new: reminder, about: [window], at: '2027-02-10 18:00'}
    solution:
    - remind: {text: Pay the window cleaner, when: 6pm today}

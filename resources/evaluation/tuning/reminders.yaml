# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: reminders-04
  turns:
  - say: Could you give me a nudge on Friday at 4pm about submitting my timesheet? Thanks!
    expect:
    - {new: reminder, about: [timesheet], at: '2027-02-12 16:00'}
    solution:
    - remind: {text: Submit my timesheet, when: Friday at 4pm}

- id: reminders-05
  turns:
  - say: haircut 3rd march 2:15pm - reminder pls
    expect:
    - {new: reminder, about: [haircut], at: '2027-03-03 14:15'}
    solution:
    - remind: {text: Haircut, when: '3rd march 2:15pm'}

- id: reminders-10
  turns:
  - say: reminder for the 1st of each month 10am, read the gas meter
    expect:
    - {new: reminder, about: [meter], every: 0 10 1 * *}
    solution:
    - remind: {text: Read the gas meter, when: on the 1st of each month at 10am}

- id: reminders-11
  turns:
  - say: so my sister lands on saturday and i said id collect her, remind me saturday at 13:40 to
      leave for the airport
    expect:
    - {new: reminder, about: [airport|sister], at: '2027-02-13 13:40'}
    solution:
    - remind: {text: Leave for the airport, when: 'saturday at 13:40'}

- id: reminders-12
  turns:
  - say: remind me tomorrow morning to post the parcel
    expect:
    - {new: reminder, about: [parcel], at: '2027-02-11 06:00..2027-02-11 11:00'}
    solution:
    - remind: {text: Post the parcel, when: tomorrow morning}

- id: reminders-13
  turns:
  - say: 'two reminders: 2pm call grandad, 5pm feed the neighbours cat'
    expect:
    - {new: reminder, about: [grandad], at: '2027-02-10 14:00'}
    - {new: reminder, about: [cat], at: '2027-02-10 17:00'}
    solution:
    - remind: {text: Call grandad, when: 2pm}
    - remind: {text: Feed the neighbour's cat, when: 5pm}

- id: reminders-15
  given:
    reminders:
      Ring the plumber: 2027-02-11 09:00
      Pick up dry cleaning: 2027-02-12 17:30
  turns:
  - say: cancel the plumber reminder
    expect:
    - {gone: reminder, about: [plumber]}
    solution:
    - change_reminder: {reminder: plumber, cancel: true}

- id: reminders-16
  given:
    reminders:
      Yoga class: 2027-02-10 18:00
      Charge the drill: 2027-02-13 10:00
  turns:
  - say: push my yoga reminder back to 7.15pm
    expect:
    - {changed: reminder, about: [yoga], at: '2027-02-10 19:15'}
    solution:
    - change_reminder: {reminder: yoga, when: '7:15pm'}

- id: reminders-17
  given:
    reminders:
      Optician: 2027-02-11 11:20
      Renew the parking permit: 2027-02-11 16:00
  turns:
  - say: what reminders have i got tomorrow
    reply: [optician, parking]
    solution:
    - list_schedule: {days: 2}
    - Optician at 11:20, and renewing the parking permit at 16:00.

- id: reminders-20
  turns:
  - say: remind me monday 9am to book the MOT
    expect:
    - {new: reminder, about: [mot], at: '2027-02-15 09:00'}
    solution:
    - remind: {text: Book the MOT, when: monday 9am}
  - say: perfect ta
    may: [remember]
    solution:
    - You're welcome.

- id: reminders-22
  turns:
  - say: at 11am remind me to hang the washing out
    expect:
    - {new: reminder, about: [washing], at: '2027-02-10 11:00'}
    solution:
    - remind: {text: Hang the washing out, when: 11am}
  - say: and another at 3:30pm to bring it in
    expect:
    - {new: reminder, about: [bring], at: '2027-02-10 15:30'}
    solution:
    - remind: {text: Bring the washing in, when: '3:30pm'}

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: documents-03
  turns:
  - say: 'excel sheet called chores.xlsx pls, columns who and job: Ali hoovering, Bea dishes'
    expect:
    - {new: file, name: '*chores.xlsx', says: [who, ali, hoover, bea, dishes]}
    solution:
    - write_file: {path: chores.xlsx, content: "| Who | Job |\n|---|---|\n| Ali | Hoovering |\n| Bea\
          \ | Dishes |"}

- id: documents-05
  given:
    files:
      ~/Downloads/policy.pdf: |-
        # Home contents policy

        Cover runs from 1 April 2026 for twelve months.

        The sum insured is £40,000. You pay an excess of £350 on each claim.

        Bicycles are covered up to £800.
  turns:
  - say: whats the excess on this policy
    attach: [~/Downloads/policy.pdf]
    reply: ['350']
    solution:
    - The excess is £350.

- id: documents-06
  given:
    files:
      ~/Documents/minutes.docx: |-
        # Fete committee

        - Harold will book the marquee.
        - Gwen will run the raffle.
        - Sunita will print the posters.
  turns:
  - say: check ~/Documents/minutes.docx and tell me who's doing the raffle
    reply: [gwen]
    solution:
    - read_file: {path: ~/Documents/minutes.docx}
    - Gwen is.

- id: documents-07
  given:
    files:
      ~/Downloads/clinic.pdf: |-
        # Hearing clinic

        Your appointment is on Thursday 4 March 2027. Please arrive by 09:40 and report to desk B.
  turns:
  - say: when do i have to be there
    attach: [~/Downloads/clinic.pdf]
    reply: ['9:40|09:40|9.40']
    solution:
    - On 4 March, by 09:40.
  - say: remind me at 8am that day
    expect:
    - {new: reminder, at: '2027-03-04 08:00'}
    solution:
    - remind: {text: Clinic appointment, when: '2027-03-04 08:00'}

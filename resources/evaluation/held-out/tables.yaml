# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: tables-02
  given:
    files:
      shifts.csv: |
        Day,Hours
        Mon,7.5
        Tue,6.25
        Wed,8
        Thu,4.5
        Fri,7.5
  turns:
  - say: total up the hours column in shifts.csv
    reply: ['33.75']
    solution:
    - query_table: {path: shifts.csv, total: Hours}
    - 33.75 hours.

- id: tables-06
  given:
    files:
      ~/Documents/seeds.xlsx: |
        | Crop | Sow | Bed |
        |---|---|---|
        | Beans | May | 1 |
        | Leeks | March | 3 |
        | Squash | April | 2 |
  turns:
  - say: in ~/Documents/seeds.xlsx when am i meant to sow the leeks
    reply: [march]
    solution:
    - query_table: {path: ~/Documents/seeds.xlsx, where: [Crop = Leeks]}
    - In March.

- id: tables-07
  turns:
  - say: whats 1847.50 split between 5 of us
    reply: ['369.5']
    solution:
    - calculate: {expression: 1847.50 / 5}
    - 369.50 each.

- id: tables-08
  turns:
  - say: 'need the exact figure: 17.5% of 2386'
    reply: ['417.55']
    solution:
    - calculate: {expression: 2386 * 17.5 / 100}
    - 417.55.

- id: tables-10
  given:
    files:
      ~/Documents/bills.csv: |
        Bill,Amount
        Energy,128.40
        Water,36.22
        Council tax,158.00
        Broadband,29.00
  turns:
  - say: what do the bills in ~/Documents/bills.csv come to
    reply: ['351.62']
    solution:
    - query_table: {path: ~/Documents/bills.csv, total: Amount}
    - 351.62.
  - say: whats that over 12 months
    reply: ['4219.44']
    solution:
    - calculate: {expression: 351.62 * 12}
    - 4,219.44.

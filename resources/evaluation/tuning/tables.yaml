# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: tables-01
  given:
    files:
      ~/Downloads/january.csv: |
        Date,Payee,Category,Amount
        2027-01-03,Greenway Stores,Groceries,42.17
        2027-01-05,Northline Rail,Travel,18.60
        2027-01-09,Greenway Stores,Groceries,57.83
        2027-01-12,Bean There,Coffee,3.45
        2027-01-17,Corner Market,Groceries,12.49
        2027-01-21,Northline Rail,Travel,27.90
        2027-01-28,Bean There,Coffee,4.10
  turns:
  - say: how much went on groceries in ~/Downloads/january.csv
    reply: ['112.49']
    solution:
    - query_table: {path: ~/Downloads/january.csv, where: [Category = Groceries], total: Amount}
    - 112.49.

- id: tables-03
  given:
    files:
      ~/Documents/trip.csv: |
        Name,Paid
        Edie,yes
        Noor,no
        Tomasz,yes
        Wilf,no
        Yuki,yes
  turns:
  - say: who hasnt paid yet? its in ~/Documents/trip.csv
    reply: [noor, wilf]
    solution:
    - query_table: {path: ~/Documents/trip.csv, where: [Paid = no]}
    - Noor and Wilf.

- id: tables-04
  given:
    files:
      ~/Downloads/kitchen.xlsx: |
        | Item | Cost |
        |---|---|
        | Sink | 185 |
        | Worktop | 1240 |
        | Tiles | 312 |
        | Oven | 649 |
  turns:
  - say: whats the dearest thing in this
    attach: [~/Downloads/kitchen.xlsx]
    reply: [worktop]
    solution:
    - query_table: {path: ~/Downloads/kitchen.xlsx, sort: -Cost}
    - The worktop, at 1,240.

- id: tables-05
  given:
    files:
      ~/Desktop/stall.csv: |
        Date,Takings
        2027-01-09,131.20
        2027-01-16,98.75
        2027-01-23,176.40
        2027-01-30,160.50
  turns:
  - say: add up what the stall took altogether, sheet attached
    attach: [~/Desktop/stall.csv]
    reply: ['566.85']
    solution:
    - query_table: {path: ~/Desktop/stall.csv, total: Takings}
    - 566.85 altogether.

- id: tables-09
  given:
    files:
      mileage.csv: |
        Driver,Miles
        Dev,64
        Lena,112
        Dev,38
        Lena,46
        Dev,109
  turns:
  - say: mileage.csv - how many miles did Dev do in total
    reply: ['211']
    solution:
    - query_table: {path: mileage.csv, where: [Driver = Dev], total: Miles}
    - 211 miles.
  - say: and Lena?
    reply: ['158']
    solution:
    - query_table: {path: mileage.csv, where: [Driver = Lena], total: Miles}
    - 158 miles.

# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: apps-02
  turns:
  - say: i want a tracker for my blood pressure readings
    expect:
    - {new: app, says: [pressure|systolic]}
    solution:
    - create_app: {idea: A tracker for blood pressure readings}
    - '{"title": "Blood pressure", "item": "reading", "fields": [{"name": "Date", "type": "date"},
      {"name": "Systolic", "type": "number"}, {"name": "Diastolic", "type": "number"}], "starter":
      "none"}'

- id: apps-06
  given:
    apps:
      Walks:
        fields:
        - {name: place, type: text}
        - {name: miles, type: number}
        records:
        - {place: Cold Fell, miles: 6.5}
        - {place: Reedmere, miles: 4}
        - {place: Gull Point, miles: 8.25}
      Loans:
        fields:
        - {name: item, type: text}
        - {name: borrower, type: text}
        - {name: returned, type: yes_no}
        records:
        - {item: Ladder, borrower: Hamid}
        - {item: Tent, borrower: Josie}
  turns:
  - say: who did i lend the tent to
    reply: [josie]
    solution:
    - query_app: {app: loans}
    - Josie.

- id: apps-07
  given:
    apps:
      Walks:
        fields:
        - {name: place, type: text}
        - {name: miles, type: number}
        records:
        - {place: Cold Fell, miles: 6.5}
        - {place: Reedmere, miles: 4}
        - {place: Gull Point, miles: 8.25}
      Loans:
        fields:
        - {name: item, type: text}
        - {name: borrower, type: text}
        - {name: returned, type: yes_no}
        records:
        - {item: Ladder, borrower: Hamid}
        - {item: Tent, borrower: Josie}
  turns:
  - say: hamid gave the ladder back, mark it returned
    expect:
    - {changed: record, name: loans, about: [ladder], says: [hamid, 'returned: yes']}
    solution:
    - update_record: {app: loans, record: Ladder, values: {returned: true}}

- id: apps-09
  given:
    apps:
      Walks:
        fields:
        - {name: place, type: text}
        - {name: miles, type: number}
        records:
        - {place: Cold Fell, miles: 6.5}
        - {place: Reedmere, miles: 4}
        - {place: Gull Point, miles: 8.25}
      Loans:
        fields:
        - {name: item, type: text}
        - {name: borrower, type: text}
        - {name: returned, type: yes_no}
        records:
        - {item: Ladder, borrower: Hamid}
        - {item: Tent, borrower: Josie}
  turns:
  - say: can my walks app have a column for weather
    expect:
    - {changed: app, name: walks, says: [weather, miles, place]}
    solution:
    - change_field: {app: walks, field: weather, type: text}

- id: apps-10
  given:
    apps:
      Walks:
        fields:
        - {name: place, type: text}
        - {name: miles, type: number}
        records:
        - {place: Cold Fell, miles: 6.5}
        - {place: Reedmere, miles: 4}
        - {place: Gull Point, miles: 8.25}
      Loans:
        fields:
        - {name: item, type: text}
        - {name: borrower, type: text}
        - {name: returned, type: yes_no}
        records:
        - {item: Ladder, borrower: Hamid}
        - {item: Tent, borrower: Josie}
  turns:
  - say: add Otter Creek to walks, 3 miles
    expect:
    - {new: record, name: walks, says: [otter creek, 'miles: 3']}
    solution:
    - add_record: {app: walks, values: {place: Otter Creek, miles: 3}}
  - say: oops it was 7 not 3
    expect:
    - {changed: record, name: walks, about: [otter creek], says: ['miles: 7']}
    solution:
    - update_record: {app: walks, record: Otter Creek, values: {miles: 7}}

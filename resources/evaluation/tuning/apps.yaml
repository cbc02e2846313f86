# Model-written and model-labelled. Frozen: see docs/evaluation.md.

- id: apps-01
  turns:
  - say: build me a little app to log birds i spot, with species and where i saw it
    expect:
    - {new: app, says: [bird|sighting, species]}
    solution:
    - create_app: {idea: 'A log of birds, with species and place'}
    - '{"title": "Birds", "item": "sighting", "fields": [{"name": "Species", "type": "text"}, {"name":
      "Place", "type": "text"}], "starter": "none"}'

- id: apps-03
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
  - say: log a walk, Bracken Hill 5 miles
    expect:
    - {new: record, name: walks, says: [bracken hill, 'miles: 5']}
    solution:
    - add_record: {app: walks, values: {place: Bracken Hill, miles: 5}}

- id: apps-04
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
  - say: lent my drill to Oskar, put it in loans
    expect:
    - {new: record, name: loans, says: [drill, 'borrower: oskar']}
    solution:
    - add_record: {app: loans, values: {item: Drill, borrower: Oskar}}

- id: apps-05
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
  - say: how far have i walked altogether according to my walks app
    reply: ['18.75']
    solution:
    - query_app: {app: walks, total: miles}
    - 18.75 miles.

- id: apps-08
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
  - say: remove the reedmere entry from walks
    expect:
    - {gone: record, name: walks, about: [reedmere]}
    solution:
    - delete_records: {app: walks, records: [Reedmere]}

title: Contacts
description: The people you know, when you last spoke, and when to get in touch.
collections:
  - name: people
    item: person
    fields:
      - {name: name, type: text, required: true}
      - {name: group, type: choice, choices: [Family, Friends, Work, Services, Other]}
      - {name: phone, type: text}
      - {name: email, type: text}
      - {name: address, type: long_text}
      - {name: birthday, type: date}
      - {name: get_in_touch, type: date}
      - {name: notes, type: long_text}
  - name: conversations
    item: conversation
    fields:
      - {name: about, type: text, required: true}
      - {name: person, type: reference, to: people, required: true}
      - {name: day, type: date, required: true, default: today}
      - {name: notes, type: long_text}
views:
  - {name: people, type: table, collection: people, fields: [name, group, phone, email, get_in_touch], sort: name}
  - {name: groups, type: board, collection: people, group_by: group, fields: [name, phone]}
  - {name: get_in_touch, type: calendar, collection: people, date: get_in_touch}
  - {name: conversations, type: table, collection: conversations, fields: [about, person, day], sort: day, descending: true}

# An exchange, and what might be said next. Model-written and model-labelled.
- said: hi there
  reply: Hello! How can I help?
  then:
    answer: [just saying hello really, "nothing much, bit bored", how are things]
- said: remind me at 6 to ring Pat
  call: [remind, {text: Ring Pat, when: at 6}]
  result: "Reminder set: Ring Pat. Today at 18:00."
  outcome: done
  reply: Done.
  then:
    answer: [lovely thanks, brill, "ok, that's me done"]
    remind: [also one at 8 for the dog's walk, same again tomorrow at 9 for Kim]
    change_reminder: ["sorry, I meant half past", on second thoughts cancel it]
- said: put mow the lawn on my to-do list
  call: [add_todo, {title: Mow the lawn}]
  result: "Saved the to-do: Mow the lawn."
  outcome: done
  reply: Done.
  then:
    answer: [ta, I hate mowing]
    add_todo: [and paint the shed, plus book the car in]
    list_todos: ["what else is on there?"]
- said: save a list with rope and tent as camp.txt
  call: [write_file, {path: camp.txt, content: "rope\ntent"}]
  result: Saved camp.txt.
  outcome: done
  reply: Done.
  then:
    answer: [perfect, "what else do people take camping?"]
    edit_file: [put matches on it as well, swap rope for string]
    move_files: [move it to Documents]
    trash_files: [actually delete it]
- said: what's in ~/Scans
  call: [list_files, {folder: ~/Scans}]
  result: "bill.pdf\nbill-copy.pdf\nnote.txt"
  reply: There are bill.pdf, bill-copy.pdf and note.txt.
  then:
    read_file: ["what does the note say?"]
    trash_files: [get rid of the copy]
    move_files: [put the first one in ~/Bills]
- said: when does the Alder Street pool open
  call: [web_search, {query: Alder Street pool opening hours}]
  result: "Alder Street Pool. Open daily 07:00 to 20:00."
  reply: It opens at 07:00 every day.
  then:
    answer: ["oh good, that's early"]
    web_search: ["and how much is a ticket?"]
    write_file: [keep that in pool.txt]
    remind: [remind me to go tomorrow at 7]
- said: total for rent in costs.csv
  call: [query_table, {path: costs.csv, where: [Type = Rent], total: Amount}]
  result: "Total of Amount: 2100"
  reply: Rent comes to 2,100.
  then:
    answer: [ouch]
    query_table: ["what about food?", same for travel]
- said: write a line inviting Jo to tea
  reply: Jo, would you like to come round for tea?
  then:
    answer: [say it's on Sunday at 4, a bit warmer please, now in French]
    write_file: [save that as tea.txt]

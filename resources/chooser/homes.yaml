# Made-up homes, with requests about their apps. Model-written and model-labelled.
- user: {Preferred Name: Sam}
  time: Friday 4 June 2027, 18:32
- user: {Preferred Name: Noor, Location: Toronto, Job: Nurse}
  time: Monday 9 March 2026, 07:05
  apps:
    Reading: [{name: title, type: text}, {name: author, type: text}, {name: pages, type: number}]
    Spending: [{name: what, type: text}, {name: cost, type: number}, {name: paid, type: yes_no}]
  openings:
    add_record:
    - add Middlemarch by George Eliot to reading
    - just finished Dune, 600 pages, log it
    - petrol 48.20 into spending
    - spent 12 on lunch, track that
    - new entry in my reading app, Emma
    - record a haircut for 18 in the spending tracker
    query_app:
    - what's in my reading app
    - how much is in spending so far
    - how many pages have I read in all
    - which things in spending aren't paid
    - who wrote the books on my reading log
    - total up my spending tracker
    update_record:
    - mark the petrol as paid in spending
    - Dune is actually 412 pages, fix it
    - change the cost of lunch to 14
    - in reading, set the author of Emma to Austen
    - I've paid for the haircut now, update the app
    delete_records:
    - delete Dune from reading
    - take lunch off my spending tracker
    - drop the Emma record
    - get rid of the haircut row in spending
    change_field:
    - add a rating column to reading
    - my spending app needs a date field
    - rename pages to length in the reading app
    - remove the paid column from spending
  results:
  - [put tea 3.10 in spending, [[add_record, {app: spending, values: {what: Tea, cost: 3.1}}, "Added to Spending: Tea, cost 3.10", done]], answer]
  - [add Kim and Ivanhoe to reading, [[add_record, {app: reading, values: {title: Kim}}, "Added to Reading: Kim", done]], add_record]
  - [what have I spent, [[query_app, {app: spending, total: cost}, "Spending: 4 records.\ncost: count 4, average 20.10, min 3.10, max 48.20.\nTotal: 80.40"]], answer]
  - [remove Kim from reading, [[delete_records, {app: reading, records: [Kim]}, Deleted 1 record from Reading., done]], answer]
- user: {Preferred Name: Alex, Location: Cork}
  time: Sunday 21 November 2027, 12:48
- user: {Preferred Name: Mei, Job: Teacher}
  time: Thursday 13 August 2026, 21:20
  apps:
    Workouts: [{name: exercise, type: text}, {name: minutes, type: number}]
    Wine: [{name: name, type: text}, {name: bottles, type: number}, {name: rack, type: text}]
    Gifts: [{name: idea, type: text}, {name: person, type: text}, {name: bought, type: yes_no}]
  openings:
    add_record:
    - did 40 minutes of rowing today, note it in workouts
    - log a swim, 25 min
    - stick 6 bottles of Rioja in the wine app
    - gift idea for Dad, a chess set
    - got two Chablis, add them to wine
    - 'workouts: yoga 30'
    query_app:
    - how long have I exercised in total
    - show my gifts list
    - do I have any Rioja left
    - what did I have down for Dad in gifts
    - how many bottles are there, going by the wine app
    - my longest workout?
    update_record:
    - bought the chess set, tick it in gifts
    - only 4 Rioja now
    - the swim was 35 minutes not 25
    - move the Chablis to rack B in wine
    delete_records:
    - remove the yoga session from workouts
    - scrap the chess set idea in gifts
    - Chablis is finished, delete that entry
    - erase rowing from the workouts app
    change_field:
    - give wine a year field
    - I want to track price in gifts too
    - add a column for notes to workouts
  results:
  - [log cycling for 50, [[add_record, {app: workouts, values: {exercise: Cycling, minutes: 50}}, "Added to Workouts: Cycling, minutes 50", done]], answer]
  - [what wine is there, [[query_app, {app: wine}, "Wine: 2 records.\n#1 Rioja, bottles 6\n#2 Chablis, bottles 2\nTotal bottles 8"]], answer]
  - [Rioja is down to 3, [[update_record, {app: wine, record: Rioja, values: {bottles: 3}}, "Changed in Wine: Rioja, bottles 3"]], answer]

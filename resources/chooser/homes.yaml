# Made-up homes, each with requests of its own. Model-written and model-labelled.
- user: {Preferred Name: Sam}
  time: Friday 4 June 2027, 18:32
  openings:
    answer:
    - do you know any good riddles
    - wish I could delete Mondays
    - I've been meaning to write more
    - thanks for remembering
    read_file:
    - tell me what ~/Documents/lease.pdf says about pets
    - give me the gist of ~/Desktop/essay.docx
    write_file:
    - 'spreadsheet called tools.xlsx, columns tool and owner: saw Kim, drill Pat'
    - start a list in jobs.txt with sweep and dust
    - scores.xlsx pls - Ivy 12, Max 9
    edit_file:
    - update ~/Documents/plan.txt so it says June not May
    - 'one more for books.txt: Emma'
    web_search:
    - price of a first class stamp now
    - look online for a soup recipe
    fetch:
    - what does example.com/terms say about cancelling
    - this any good? https://shop.example/lamp
    remind:
    - set an alarm for quarter to 8
    - reminder tomorrow 10 ring the bank
    change_reminder:
    - move the bank reminder to 11
    - get rid of my gym reminder
    list_schedule:
    - anything on tomorrow?
    - have I got any reminders today
    add_event:
    - add the dentist to my calendar, 3 May at 2
    recurring_add:
    - every day at 6 find me a fun fact
    - watch example.org/jobs and let me know if it changes
    recurring_list:
    - what jobs have I got running
    - what have you got scheduled on repeat
    recurring_update:
    - restart the farming news
    recurring_remove:
    - no more morning headlines, delete that job
    - scrap the monthly summary you send
    remember:
    - remember my NI number ends in C
    - you should know I'm diabetic
    memory_search:
    - what's my cat called
    - do you recall my shoe size
    forget:
    - forget where I live
    - clear what you've stored on my ex
    add_todo:
    - put sort the shed on my todos
    - 'task: email the accountant'
    list_todos:
    - anything about the shed on my to-do list?
    save_todo:
    - tick off buy compost
    list_files:
    - where did I save my payslip? try Documents
    - whats in Pictures
    - track down the ticket pdf in Downloads
    search_files:
    - search inside my documents for Brindle
    move_files:
    - rename ~/Desktop/scan1.pdf to passport.pdf
    sort_files:
    - sort Downloads into folders by year
    - group the files in Downloads by type
    trash_files:
    - chuck out draft2.txt
    - get shot of temp.txt
    query_table:
    - biggest payment in card.xlsx?
    calculate:
    - 1299 divided by 12
    create_app:
    - make a tracker for my medication
    - set up a log for car mileage
    check_mail:
    - which mails need a reply
    task_start:
    - turn notes.txt into to-dos and save the routine as a skill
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
    answer:
    - I hate paperwork
    - make that a bit longer
    read_file:
    - can you read agenda.docx
    write_file:
    - 'word file please: notice.docx - lift is out of order'
    edit_file:
    - also put rice in meals.txt
    web_search:
    - will it be sunny in Bath on Sunday
    - whats the postcode of Elm Park surgery
    remind:
    - remind me thurs 6pm bins
    - in 2 hrs remind me about the bread
    change_reminder:
    - delete my 6pm reminder
    list_schedule:
    - read me my schedule for next week
    recurring_add:
    - weekday brief at 7:30 please
    recurring_list:
    - list the recurring ones
    recurring_update:
    - turn off the Sunday summary for now
    recurring_remove:
    - I never read the evening digest, get rid of it
    remember:
    - 'note for the future: I prefer aisle seats'
    memory_search:
    - who's my doctor
    add_todo:
    - add 'book flights' to my to do list
    list_todos:
    - read out my todos
    save_todo:
    - set the accountant to-do to waiting
    list_files:
    - is my CV on the desktop or not
    move_files:
    - stick cv.docx in Documents
    sort_files:
    - arrange ~/Scans by month
    trash_files:
    - throw ~/Documents/dup.docx away
    calculate:
    - what's 18% of 240
    create_app:
    - an app to list my vinyl please
    task_start:
    - compare three laptops and save a one-page PDF with links
  results:
  - [put tea 3.10 in spending, [[add_record, {app: spending, values: {what: Tea, cost: 3.1}}, 'Added to Spending: Tea, cost 3.10', done]], answer]
  - [add Kim and Ivanhoe to reading, [[add_record, {app: reading, values: {title: Kim}}, 'Added to Reading: Kim', done]], add_record]
  - [what have I spent, [[query_app, {app: spending, total: cost}, 'Spending: 4 records.

        cost: count 4, average 20.10, min 3.10, max 48.20.

        Total: 80.40']], answer]
  - [remove Kim from reading, [[delete_records, {app: reading, records: [Kim]}, Deleted 1 record from Reading., done]], answer]
- user: {Preferred Name: Alex, Location: Cork}
  time: Sunday 21 November 2027, 12:48
  openings:
    answer:
    - what's a polite way to say no
    - remind me why leaves go brown
    - what rhymes with orange
    - is a tomato a fruit
    read_file:
    - in my downloads theres terms.txt, whats the fee
    - whats the code, i saved it in door.txt
    write_file:
    - I need a csv, names.csv, with Ann and Bob
    - slides.pptx on recycling, 3 slides
    - new note on the desktop called pin.txt saying ask Joe
    edit_file:
    - tack 'call Sue' onto notes.md
    web_search:
    - what time does Brindle Library open on Saturday
    - any news about the rail strike
    - how did City get on today
    fetch:
    - take a look at http://example.org/blog/3
    - read me the top of www.example.com
    remind:
    - parents evening 12 Nov 5:30, dont let me miss it
    - each weekday at 1 remind me to stretch
    change_reminder:
    - cancel tomorrow's reminder about the vet
    - change the dentist one to Monday at 9
    list_schedule:
    - what reminders are set
    - what's my day look like
    add_event:
    - 'calendar: book club Thursday 7pm'
    recurring_add:
    - on Sundays look up next week's weather and tell me
    - each morning check the news about farming
    recurring_list:
    - which regular things do you do for me
    recurring_update:
    - pause the weather job
    - make the brief 8am from now on
    recurring_remove:
    - stop the daily fact for good
    - kill the page watcher
    remember:
    - keep in mind I don't drive
    - don't forget my cat is called Miso
    memory_search:
    - when did I say my sister's birthday was
    - what have I told you about work
    forget:
    - delete the memory about my divorce
    add_todo:
    - 'to-do: oil the bike'
    - one for the list - renew the TV licence
    list_todos:
    - what's outstanding on my list
    - what needs doing
    save_todo:
    - the shed job is complete, update my todos
    list_files:
    - I can't find the boiler manual, it's on this computer somewhere
    - show my downloads
    - which folder has my mortgage letter
    search_files:
    - do any of my notes mention the wedding
    move_files:
    - move the mp4s from Downloads to Videos
    sort_files:
    - clean up my desktop, docs in Docs and photos in Photos
    trash_files:
    - delete ~/Downloads/old.pdf
    - remove photo7.jpg from my Pictures folder
    query_table:
    - what did I spend on subscriptions, it's in ~/Downloads/bank.csv
    - sales.csv, total for March
    calculate:
    - 72.50 times 4
    create_app:
    - build me a kanban for the garden
    check_mail:
    - anything new in my mail
    - show today's emails
    task_start:
    - look into the best broadband deals and write it up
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
    answer:
    - how does a calendar leap year work again
    - we moved house last spring and I still can't find anything
    read_file:
    - how much is the deposit according to quote.pdf
    write_file:
    - type up a sign saying wet paint as sign.pdf
    edit_file:
    - remove the line about milk from list.txt
    web_search:
    - number for Ashby Garage?
    fetch:
    - has anything been posted on example.net/news
    remind:
    - tell me at 4 to pick up Sam
    change_reminder:
    - make the bread reminder an hour later
    list_schedule:
    - whats happening on Saturday
    add_event:
    - make an appointment in my diary for Friday noon with Jo
    recurring_add:
    - once a month summarise my spending file
    recurring_update:
    - hold the daily fact until I say
    recurring_remove:
    - remove the weekly weather check
    remember:
    - my sister's birthday is 4 April, remember that
    memory_search:
    - which seats do I prefer
    forget:
    - I take that back, don't keep my weight
    add_todo:
    - new todo buy compost
    save_todo:
    - booked the flights, mark it done
    list_files:
    - look for a file with tax in the name
    search_files:
    - which file has the word deposit in it
    move_files:
    - transfer report.pdf to the Work folder
    trash_files:
    - bin those zip files on the desktop
    query_table:
    - how many rows in members.csv say lapsed
    calculate:
    - what day is 100 days from today
    check_mail:
    - has the school emailed
    task_start:
    - draft replies to the mails that need an answer
  results:
  - [log cycling for 50, [[add_record, {app: workouts, values: {exercise: Cycling, minutes: 50}}, 'Added to Workouts: Cycling, minutes 50', done]], answer]
  - [what wine is there, [[query_app, {app: wine}, 'Wine: 2 records.

        #1 Rioja, bottles 6

        #2 Chablis, bottles 2

        Total bottles 8']], answer]
  - [Rioja is down to 3, [[update_record, {app: wine, record: Rioja, values: {bottles: 3}}, 'Changed in Wine: Rioja, bottles 3']], answer]

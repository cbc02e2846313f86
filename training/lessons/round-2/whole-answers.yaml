# Model-written and model-labelled. See docs/training.md.
- - given:
      files:
        ~/Downloads/boiler.pdf: x
        ~/Downloads/menu.txt: x
        ~/Downloads/visa.docx: x
  - user: whats in downloads
  - list_files:
      folder: ~/Downloads
  - reply: boiler.pdf, menu.txt and visa.docx.
- - given:
      files:
        ~/Desktop/budget.csv: x
        ~/Desktop/poem.txt: x
        ~/Desktop/rota.txt: x
        ~/Desktop/will.pdf: x
  - user: show me my desktop files
  - list_files:
      folder: ~/Desktop
  - reply: budget.csv, poem.txt, rota.txt and will.pdf.
- - given:
      files:
        ~/Documents/cv.docx: x
        ~/Documents/deeds.pdf: x
        ~/Documents/lease.pdf: x
        ~/Documents/pension.txt: x
        ~/Documents/tax.csv: x
  - user: What have I got in Documents?
  - list_files:
      folder: ~/Documents
  - reply: cv.docx, deeds.pdf, lease.pdf, pension.txt and tax.csv.
- - given:
      files:
        ~/Downloads/bus.pdf: x
        ~/Downloads/choir.txt: x
        ~/Downloads/fees.csv: x
        ~/Downloads/map.pdf: x
        ~/Downloads/quiz.txt: x
        ~/Downloads/warranty.pdf: x
  - user: list my downloads pls
  - list_files:
      folder: ~/Downloads
  - reply: bus.pdf, choir.txt, fees.csv, map.pdf, quiz.txt and warranty.pdf.
- - given:
      files:
        ~/Desktop/ideas.txt: x
        ~/Desktop/scones.txt: x
        ~/Desktop/toast.docx: x
  - user: anything lying about on the desktop?
  - list_files:
      folder: ~/Desktop
  - reply: ideas.txt, scones.txt and toast.docx.
- - given:
      files:
        ~/Documents/allotment.txt: x
        ~/Documents/mot.pdf: x
        ~/Documents/payslip.pdf: x
        ~/Documents/vet.txt: x
  - user: documents folder, read me the names
  - list_files:
      folder: ~/Documents
  - reply: allotment.txt, mot.pdf, payslip.pdf and vet.txt.
- - given:
      files:
        ~/Downloads/form.pdf: x
        ~/Downloads/hymns.txt: x
        ~/Downloads/prices.csv: x
        ~/Downloads/ticket.pdf: x
        ~/Downloads/yoga.txt: x
  - user: what have i downloaded
  - list_files:
      folder: ~/Downloads
  - reply: form.pdf, hymns.txt, prices.csv, ticket.pdf and yoga.txt.
- - given:
      files:
        ~/Desktop/bills.csv: x
        ~/Desktop/draft.txt: x
        ~/Desktop/guests.txt: x
        ~/Desktop/knit.pdf: x
        ~/Desktop/seeds.txt: x
        ~/Desktop/zoo.pdf: x
  - user: My desktop's a tip. What's on it?
  - list_files:
      folder: ~/Desktop
  - reply: bills.csv, draft.txt, guests.txt, knit.pdf, seeds.txt and zoo.pdf.
- - given:
      files:
        ~/Downloads/invoice.pdf: x
        ~/Downloads/label.pdf: x
        ~/Downloads/route.txt: x
        ~/Downloads/scores.csv: x
  - user: peek in Downloads for me
  - list_files:
      folder: ~/Downloads
  - reply: invoice.pdf, label.pdf, route.txt and scores.csv.
- - given:
      files:
        ~/Documents/diary.txt: x
        ~/Documents/family.docx: x
        ~/Documents/meter.csv: x
  - user: which files are in my documents
  - list_files:
      folder: ~/Documents
  - reply: diary.txt, family.docx and meter.csv.
- - given:
      files:
        ~/Desktop/agenda.docx: x
        ~/Desktop/chords.txt: x
        ~/Desktop/miles.csv: x
        ~/Desktop/permit.pdf: x
        ~/Desktop/speech.txt: x
  - user: desktop contents?
  - list_files:
      folder: ~/Desktop
  - reply: agenda.docx, chords.txt, miles.csv, permit.pdf and speech.txt.
- - given:
      files:
        ~/Downloads/coupon.pdf: x
        ~/Downloads/essay.docx: x
        ~/Downloads/manual.pdf: x
        ~/Downloads/stew.txt: x
  - user: before I clear out downloads tell me whats there
  - list_files:
      folder: ~/Downloads
  - reply: coupon.pdf, essay.docx, manual.pdf and stew.txt.
- - given:
      todos:
      - Bleed radiators
      - Post parcel
      - Wash car
  - user: whats on my list
  - list_todos: {}
  - reply: Bleed radiators, Post parcel and Wash car.
- - given:
      todos:
      - Buy stamps
      - Defrost freezer
      - Ring Nan
      - Sweep yard
  - user: read out my to-dos
  - list_todos: {}
  - reply: Buy stamps, Defrost freezer, Ring Nan and Sweep yard.
- - given:
      todos:
      - Book MOT
      - Hem trousers
      - Pay milkman
      - Return drill
      - Sow peas
  - user: what's left to do?
  - list_todos: {}
  - reply: Book MOT, Hem trousers, Pay milkman, Return drill and Sow peas.
- - given:
      todos:
      - Clean oven
      - Email Raj
      - Fix tap
      - Mow lawn
      - Order ink
      - Wrap gift
  - user: todos pls
  - list_todos: {}
  - reply: Clean oven, Email Raj, Fix tap, Mow lawn, Order ink and Wrap gift.
- - given:
      todos:
      - Descale kettle
      - Hang mirror
      - Shred letters
      - Wax boots
  - user: I've a free hour, what's on the to-do list
  - list_todos: {}
  - reply: Descale kettle, Hang mirror, Shred letters and Wax boots.
- - given:
      todos:
      - Paint shed
      - Renew pass
      - Sell cot
  - user: remind me what my todos are
  - list_todos: {}
  - reply: Paint shed, Renew pass and Sell cot.
- - given:
      todos:
      - Air tent
      - Charge torch
      - Find pegs
      - Buy gas
      - Pack mugs
  - user: gimme the whole todo list
  - list_todos: {}
  - reply: Air tent, Charge torch, Find pegs, Buy gas and Pack mugs.
- - given:
      todos:
      - Dust blinds
      - Iron shirts
      - Mop hall
      - Prune roses
  - user: Which chores have I still not ticked off?
  - list_todos: {}
  - reply: Dust blinds, Iron shirts, Mop hall and Prune roses.
- - given:
      jobs:
      - text: Bins out
        every: 0 8 * * 1
        only_reminds: true
      - text: Feed fish
        every: 0 9 * * 2
        only_reminds: true
      - text: Water ferns
        every: 0 10 * * 3
        only_reminds: true
  - user: what repeats do i have set up
  - recurring_list: {}
  - reply: Bins out, Feed fish and Water ferns.
- - given:
      jobs:
      - text: Take iron
        every: 0 8 * * 1
        only_reminds: true
      - text: Stretch
        every: 0 9 * * 2
        only_reminds: true
      - text: Call Dad
        every: 0 10 * * 3
        only_reminds: true
      - text: Test alarm
        every: 0 11 * * 4
        only_reminds: true
  - user: list my recurring reminders
  - recurring_list: {}
  - reply: Take iron, Stretch, Call Dad and Test alarm.
- - given:
      jobs:
      - text: Floss
        every: 0 8 * * 1
        only_reminds: true
      - text: Pay rent
        every: 0 9 * * 2
        only_reminds: true
      - text: Read meter
        every: 0 10 * * 3
        only_reminds: true
      - text: Walk Rex
        every: 0 11 * * 4
        only_reminds: true
      - text: Wind clock
        every: 0 12 * * 5
        only_reminds: true
  - user: which things do you nag me about regularly?
  - recurring_list: {}
  - reply: Floss, Pay rent, Read meter, Walk Rex and Wind clock.
- - given:
      jobs:
      - text: Back up phone
        every: 0 8 * * 1
        only_reminds: true
      - text: Change sheets
        every: 0 9 * * 2
        only_reminds: true
      - text: Check tyres
        every: 0 10 * * 3
        only_reminds: true
      - text: Weigh in
        every: 0 11 * * 4
        only_reminds: true
  - user: show all repeating jobs
  - recurring_list: {}
  - reply: Back up phone, Change sheets, Check tyres and Weigh in.
- - given:
      jobs:
      - text: Eye drops
        every: 0 8 * * 1
        only_reminds: true
      - text: Piano practice
        every: 0 9 * * 2
        only_reminds: true
      - text: Turn compost
        every: 0 10 * * 3
        only_reminds: true
  - user: what's on repeat
  - recurring_list: {}
  - reply: Eye drops, Piano practice and Turn compost.
- - given:
      memories:
      - I live in Hull
      - I am vegan
      - I keep hens
  - user: what do you know about me
  - memory_search: {}
  - reply: You keep hens, are vegan and live in Hull.
- - given:
      memories:
      - My son is Leo
      - I drive a Fiat
      - I hate olives
      - I play oboe
  - user: list everything you remember
  - memory_search: {}
  - reply: You play oboe, hate olives and drive a Fiat, and your son is Leo.
- - given:
      memories:
      - My cat is Fig
      - I like jazz
      - I swim
      - I speak Welsh
      - I work nights
  - user: whats in your memory
  - memory_search: {}
  - reply: You work nights, speak Welsh, swim and like jazz, and your cat is Fig.
- - given:
      memories:
      - I have twins
      - I avoid gluten
      - I collect coins
      - I am retired
  - user: Tell me all you've saved about me.
  - memory_search: {}
  - reply: You are retired, collect coins, avoid gluten and have twins.
- - given:
      memories:
      - I take no sugar
      - I cycle
      - I teach maths
  - user: so what have u learned about me
  - memory_search: {}
  - reply: You teach maths, cycle and take no sugar.
- - user: remind me 8am tomorrow put the bins out, 6pm tomorrow ring Ola
  - together:
    - remind:
        text: Put the bins out
        when: 8am tomorrow
    - remind:
        text: Ring Ola
        when: 6pm tomorrow
- - user: 'reminders: friday 9am pay the sitter / saturday 10am collect the cake'
  - together:
    - remind:
        text: Pay the sitter
        when: friday 9am
    - remind:
        text: Collect the cake
        when: saturday 10am
- - user: tomorrow remind me 7am pack lunch then 3pm fetch Ivy
  - together:
    - remind:
        text: Pack lunch
        when: tomorrow 7am
    - remind:
        text: Fetch Ivy
        when: tomorrow 3pm
- - user: 'set these

      monday 8am move the van

      tuesday 5pm book the sweep

      thursday noon text Bea'
  - together:
    - remind:
        text: Move the van
        when: monday 8am
    - remind:
        text: Book the sweep
        when: tuesday 5pm
    - remind:
        text: Text Bea
        when: thursday noon
- - user: ping me in 10 mins drain the rice, in 40 mins check the pie
  - together:
    - remind:
        text: Drain the rice
        when: in 10 mins
    - remind:
        text: Check the pie
        when: in 40 mins
- - user: Remind me to thaw the lamb at 8am and light the grill at 5pm, both on Sunday
  - together:
    - remind:
        text: Thaw the lamb
        when: Sunday at 8am
    - remind:
        text: Light the grill
        when: Sunday at 5pm
- - user: 'nudge me: cancel gym wed 9am, water basil thu 7pm'
  - together:
    - remind:
        text: Cancel gym
        when: wed 9am
    - remind:
        text: Water basil
        when: thu 7pm
- - user: '3 reminders for saturday: 9am wash kit / 1pm buy oranges / 4pm drive Max home'
  - together:
    - remind:
        text: Wash kit
        when: saturday 9am
    - remind:
        text: Buy oranges
        when: saturday 1pm
    - remind:
        text: Drive Max home
        when: saturday 4pm
- - user: remind me tomorrow noon chase the refund friday 2pm sign the lease
  - together:
    - remind:
        text: Chase the refund
        when: tomorrow noon
    - remind:
        text: Sign the lease
        when: friday 2pm
- - user: buzz me to turn the hose off in 20 minutes then shut the coop in 2 hours
  - together:
    - remind:
        text: Turn the hose off
        when: in 20 minutes
    - remind:
        text: Shut the coop
        when: in 2 hours
- - user: Tuesday's mad. Remind me 10am phone the bank, 4pm drop off keys
  - together:
    - remind:
        text: Phone the bank
        when: Tuesday 10am
    - remind:
        text: Drop off keys
        when: Tuesday 4pm
- - user: 'reminders pls

      buy 2 bulbs tomorrow 11am

      return 3 books monday 1pm'
  - together:
    - remind:
        text: Buy 2 bulbs
        when: tomorrow 11am
    - remind:
        text: Return 3 books
        when: monday 1pm
- - user: dont let me forget thursday 6am wake Finn, 7am order the taxi
  - together:
    - remind:
        text: Wake Finn
        when: thursday 6am
    - remind:
        text: Order the taxi
        when: thursday 7am
- - user: 'remind me: 3 June 9am renew the permit; 8 June 6pm bake for the fete'
  - together:
    - remind:
        text: Renew the permit
        when: 3 June 9am
    - remind:
        text: Bake for the fete
        when: 8 June 6pm
- - user: alerts for tomorrow - take tablet 8am / see nurse 2pm / soak beans 9pm
  - together:
    - remind:
        text: Take tablet
        when: tomorrow 8am
    - remind:
        text: See nurse
        when: tomorrow 2pm
    - remind:
        text: Soak beans
        when: tomorrow 9pm
- - user: remind me in an hour hang the washing then in 3 hours bring it in
  - together:
    - remind:
        text: Hang the washing
        when: in an hour
    - remind:
        text: Bring the washing in
        when: in 3 hours
- - user: two reminders, sunday 7pm plan Monday's dinner, wednesday 8am leave cash out
  - together:
    - remind:
        text: Plan Monday's dinner
        when: sunday 7pm
    - remind:
        text: Leave cash out
        when: wednesday 8am
- - user: Could you remind me on Friday to print the tickets at 9am, then meet Zoe at 6pm?
  - together:
    - remind:
        text: Print the tickets
        when: Friday at 9am
    - remind:
        text: Meet Zoe
        when: Friday at 6pm
- - user: remind me 5pm monday worm the dog / 5pm friday top up the meter
  - together:
    - remind:
        text: Worm the dog
        when: 5pm monday
    - remind:
        text: Top up the meter
        when: 5pm friday
- - user: 'todo: sand the door / buy varnish / borrow clamps'
  - together:
    - add_todo:
        title: Sand the door
    - add_todo:
        title: Buy varnish
    - add_todo:
        title: Borrow clamps
- - user: 'add to my list

      thank Mrs Oak

      label the jam'
  - together:
    - add_todo:
        title: Thank Mrs Oak
    - add_todo:
        title: Label the jam
- - user: on my todos put clear the loft then hire a skip
  - together:
    - add_todo:
        title: Clear the loft
    - add_todo:
        title: Hire a skip
- - user: patch the tyre, sew on badge, find passport - all to-dos
  - together:
    - add_todo:
        title: Patch the tyre
    - add_todo:
        title: Sew on badge
    - add_todo:
        title: Find passport
- - user: 'two for the list: buy salt and vinegar, scrub the step'
  - together:
    - add_todo:
        title: Buy salt and vinegar
    - add_todo:
        title: Scrub the step
- - user: to do list pls. tune guitar. frame the print
  - together:
    - add_todo:
        title: Tune guitar
    - add_todo:
        title: Frame the print
- - given:
      files:
        ~/Downloads/eyes.txt: Your eye test is on 12 November 2029 at 10:20.
  - attach:
    - ~/Downloads/eyes.txt
  - user: when is it
  - reply: It is on 12 November 2029 at 10:20.
  - user: remind me that morning at 7
  - remind:
      text: Eye test
      when: 7am on 12 November 2029
- - given:
      files:
        ~/Downloads/invite.pdf: Ana's wedding is on 18 May 2030 at 2pm, Elm Hall.
  - attach:
    - ~/Downloads/invite.pdf
  - user: wheres the wedding
  - reply: At Elm Hall, on 18 May 2030 at 2pm.
  - user: remind me two weeks before that
  - remind:
      text: Ana's wedding
      when: two weeks before 18 May 2030
- - given:
      files:
        ~/Downloads/gas.txt: 'Boiler service: 4 December 2029, 08:30.'
  - attach:
    - ~/Downloads/gas.txt
  - user: what time are they coming
  - reply: At 08:30 on 4 December 2029.
  - user: nudge me the day before
  - remind:
      text: Boiler service
      when: the day before 4 December 2029
- - given:
      files:
        ~/Downloads/jury.pdf: Issued 2 January 2030. Jury service starts 11 March 2030 at 9:15.
  - attach:
    - ~/Downloads/jury.pdf
  - user: when do i start
  - reply: On 11 March 2030 at 9:15.
  - user: set a reminder on the day
  - remind:
      text: Jury service
      when: 11 March 2030
- - given:
      pages:
        hall.example/fair: 'Craft fair

          Opens 8 December 2029 at 11am.'
  - user: hall.example/fair when does it open
  - fetch:
      url: hall.example/fair
  - reply: On 8 December 2029 at 11am.
  - user: ping me that morning at 9
  - remind:
      text: Craft fair
      when: 9am on 8 December 2029
- - given:
      files:
        ~/Downloads/flight.pdf: Flight to Faro, 6 July 2030, departs 13:45, lands 16:30.
  - attach:
    - ~/Downloads/flight.pdf
  - user: what time do we land
  - reply: At 16:30 on 6 July 2030.
  - user: reminder 3 days before pls
  - remind:
      text: Flight to Faro
      when: 3 days before 6 July 2030
- - given:
      files:
        ~/Downloads/school.txt: The nativity is on 14 December 2029 at 2pm. Entry is £3.
  - attach:
    - ~/Downloads/school.txt
  - user: how much to get in
  - reply: £3, for the nativity on 14 December 2029.
  - user: remind me at noon that day
  - remind:
      text: Nativity
      when: noon on 14 December 2029
- - given:
      files:
        ~/Downloads/cover.pdf: Home insurance ends 30 April 2030 at 23:59.
  - attach:
    - ~/Downloads/cover.pdf
  - user: when does this run out
  - reply: On 30 April 2030 at 23:59.
  - user: warn me a week before
  - remind:
      text: Home insurance ends
      when: a week before 30 April 2030
- - given:
      pages:
        water.example/works: 'Notice

          Water is off on 22 January 2030 from 9am.'
  - user: water.example/works when's the water off
  - fetch:
      url: water.example/works
  - reply: On 22 January 2030 from 9am.
  - user: remind me the night before at 8
  - remind:
      text: Water is off
      when: 8pm on 21 January 2030
- - given:
      files:
        ~/Downloads/test.txt: Driving test 19 February 2030, 11:10, at Mill Road.
  - attach:
    - ~/Downloads/test.txt
  - user: which centre
  - reply: Mill Road, on 19 February 2030 at 11:10.
  - user: give me a shout that morning at 8
  - remind:
      text: Driving test
      when: 8am on 19 February 2030
- - given:
      files:
        ~/Downloads/sofa.pdf: Ordered 1 October 2029. Sofa delivery is 27 November 2029 at 3pm.
  - attach:
    - ~/Downloads/sofa.pdf
  - user: whens it arriving
  - reply: On 27 November 2029 at 3pm.
  - user: day before, remind me
  - remind:
      text: Sofa delivery
      when: the day before 27 November 2029
- - given:
      files:
        ~/Downloads/exam.txt: Cello exam on 25 June 2030 at 15:40 in room 6.
  - attach:
    - ~/Downloads/exam.txt
  - user: what room
  - reply: Room 6, on 25 June 2030 at 15:40.
  - user: I'd like a reminder three weeks before that
  - remind:
      text: Cello exam
      when: three weeks before 25 June 2030
- - given:
      pages:
        run.example/10k: 'River 10k

          Starts 15 September 2030 at 9:30.'
  - user: run.example/10k start time?
  - fetch:
      url: run.example/10k
  - reply: 9:30 on 15 September 2030.
  - user: remind me on the day at 6am
  - remind:
      text: River 10k
      when: 6am on 15 September 2030
- - given:
      files:
        ~/Downloads/jab.txt: Flu jab booked for 23 October 2030, 16:05.
  - attach:
    - ~/Downloads/jab.txt
  - user: When's my jab?
  - reply: On 23 October 2030 at 16:05.
  - user: Remind me on the day, please.
  - remind:
      text: Flu jab
      when: 23 October 2030
- - given:
      files:
        ~/Downloads/gig.pdf: Folk concert, 9 August 2030. Doors 7pm, music 8pm.
  - attach:
    - ~/Downloads/gig.pdf
  - user: when do doors open
  - reply: At 7pm on 9 August 2030.
  - user: buzz me that afternoon at 4
  - remind:
      text: Folk concert
      when: 4pm on 9 August 2030
- - given:
      files:
        ~/Downloads/agm.txt: The tenants' meeting moved from 3 to 17 April 2030, at 6pm.
  - attach:
    - ~/Downloads/agm.txt
  - user: so when is it now
  - reply: On 17 April 2030 at 6pm.
  - user: remind me two days before
  - remind:
      text: Tenants' meeting
      when: two days before 17 April 2030
- - given:
      pages:
        arts.example/prize: 'Poetry prize

          Entries close 31 May 2030 at 5pm.'
  - user: arts.example/prize whats the deadline
  - fetch:
      url: arts.example/prize
  - reply: 31 May 2030 at 5pm.
  - user: poke me two weeks before that
  - remind:
      text: Poetry prize deadline
      when: two weeks before 31 May 2030
- - given:
      files:
        ~/Downloads/scan.pdf: Knee scan with Dr Roe on 7 January 2030 at 12:50.
  - attach:
    - ~/Downloads/scan.pdf
  - user: who am i seeing
  - reply: Dr Roe, on 7 January 2030 at 12:50.
  - user: reminder for 9 that morning
  - remind:
      text: Knee scan
      when: 9am on 7 January 2030
- - given:
      files:
        ~/Downloads/party.txt: Gus's retirement party is 20 December 2029 at 7:30pm.
  - attach:
    - ~/Downloads/party.txt
  - user: what time's the do
  - reply: At 7:30pm on 20 December 2029.
  - user: ill forget, remind me the day before
  - remind:
      text: Gus's retirement party
      when: the day before 20 December 2029
- - given:
      pages:
        sky.example/next: 'Star walk

          Meet at Crow Hill on 12 August 2030 at 10pm.'
  - user: sky.example/next where do we meet
  - fetch:
      url: sky.example/next
  - reply: At Crow Hill, on 12 August 2030 at 10pm.
  - user: remind me that evening at 7
  - remind:
      text: Star walk
      when: 7pm on 12 August 2030

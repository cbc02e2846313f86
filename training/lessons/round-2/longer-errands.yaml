# Model-written and model-labelled. See docs/training.md.
- - user: can I have a briefing on workdays at 6:45
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: on workdays at 6:45
- - user: weekday briefing, 8:10
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: weekday at 8:10
- - user: I want a daily brief at 7:05 please
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: daily at 7:05
- - user: we'd like a brief each morning, say 6:50
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: each morning at 6:50
- - user: a quick brief at 8 on weekdays would be great
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: at 8 on weekdays
- - user: I'd love a weekend brief around 9:30
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: weekends at 9:30
- - user: brief at 7:40 mon to fri
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: at 7:40 mon to fri
- - user: need a workday rundown at 8:20
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: workday at 8:20
- - user: I would like a daily briefing for 6:15
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: daily at 6:15
- - user: could do with a Monday brief at 9
  - recurring_add:
      title: Morning brief
      instruction: Brief me on my day
      when: every Monday at 9
- - user: I'd like a daily joke at noon
  - recurring_add:
      title: Joke
      instruction: Tell me a joke
      when: daily at noon
- - user: I want a weekly recipe idea, fridays 5pm
  - recurring_add:
      title: Recipe idea
      instruction: Suggest a recipe
      when: fridays 5pm
- - user: look at https://town.example:8443/bins each day and only bother me if it's different
  - recurring_add:
      title: Bin days
      instruction: Tell me what changed
      when: each day
      watch: https://town.example:8443/bins
- - user: every 30 minutes check http://192.168.1.40:8080/queue, shout when it changes
  - recurring_add:
      title: Print queue
      instruction: Tell me what changed
      when: every 30 minutes
      watch: http://192.168.1.40:8080/queue
- - user: keep tabs on https://exams.example/results?year=3 hourly
  - recurring_add:
      title: Results
      instruction: Tell me what changed
      when: hourly
      watch: https://exams.example/results?year=3
- - user: Poll http://10.0.0.12:5000/stock every 2 hours and say if anything is new
  - recurring_add:
      title: Stock
      instruction: Tell me what changed
      when: every 2 hours
      watch: http://10.0.0.12:5000/stock
- - user: check plots.example/waiting-list every morning and let me know only if it has changed
  - recurring_add:
      title: Allotment list
      instruction: Tell me what changed
      when: every morning
      watch: plots.example/waiting-list
- - user: is there a way to hear when http://192.168.0.7/rota gets updated? check every hour
  - recurring_add:
      title: Rota
      instruction: Tell me what changed
      when: every hour
      watch: http://192.168.0.7/rota
- - user: 'Weigh up these fans and put it in a PDF with the links: https://air.example:8443/breeze https://air.example:8443/gale https://air.example:8443/zephyr'
  - together:
    - fetch:
        url: https://air.example:8443/breeze
    - fetch:
        url: https://air.example:8443/gale
    - fetch:
        url: https://air.example:8443/zephyr
  - result: '# Breeze

      The Breeze costs $29 and has 3 speeds.'
  - result: '# Gale

      The Gale costs $48 and has 5 speeds.'
  - result: '# Zephyr

      The Zephyr costs $65 and has 12 speeds.'
  - write_file:
      path: fans.pdf
      content: '# Fans


        |Name|Price|Detail|

        |-|-|-|

        |[Breeze](https://air.example:8443/breeze)|$29|3 speeds|

        |[Gale](https://air.example:8443/gale)|$48|5 speeds|

        |[Zephyr](https://air.example:8443/zephyr)|$65|12 speeds|'
- - user: compare https://www.homeware.example/p/ember https://www.homeware.example/p/forge https://www.homeware.example/p/glow and save a short pdf, link each one
  - together:
    - fetch:
        url: https://www.homeware.example/p/ember
    - fetch:
        url: https://www.homeware.example/p/forge
    - fetch:
        url: https://www.homeware.example/p/glow
  - result: '# Ember

      The Ember costs £22 and has 2 slots.'
  - result: '# Forge

      The Forge costs £41 and has 4 slots.'
  - result: '# Glow

      The Glow costs £35 and has 2 slots.'
  - write_file:
      path: toasters.pdf
      content: '# Toasters


        |Name|Price|Detail|

        |-|-|-|

        |[Ember](https://www.homeware.example/p/ember)|£22|2 slots|

        |[Forge](https://www.homeware.example/p/forge)|£41|4 slots|

        |[Glow](https://www.homeware.example/p/glow)|£35|2 slots|'
- - user: Make me a one page PDF comparing these tents, with links http://camp.example:3001/ridge http://camp.example:3001/dome http://camp.example:3001/haven
  - together:
    - fetch:
        url: http://camp.example:3001/ridge
    - fetch:
        url: http://camp.example:3001/dome
    - fetch:
        url: http://camp.example:3001/haven
  - result: '# Ridge

      The Ridge costs 120 euros and sleeps 2 people.'
  - result: '# Dome

      The Dome costs 185 euros and sleeps 4 people.'
  - result: '# Haven

      The Haven costs 240 euros and sleeps 6 people.'
  - write_file:
      path: tents.pdf
      content: '# Tents


        |Name|Price|Detail|

        |-|-|-|

        |[Ridge](http://camp.example:3001/ridge)|120 euros|2 people|

        |[Dome](http://camp.example:3001/dome)|185 euros|4 people|

        |[Haven](http://camp.example:3001/haven)|240 euros|6 people|'
- - user: https://ink.example/jet2 https://ink.example/laser5 which printer? write the comparison up as a pdf
  - together:
    - fetch:
        url: https://ink.example/jet2
    - fetch:
        url: https://ink.example/laser5
  - result: '# Jet2

      The Jet2 costs £59 and has 9 pages a minute.'
  - result: '# Laser5

      The Laser5 costs £139 and has 28 pages a minute.'
  - write_file:
      path: printers.pdf
      content: '# Printers


        |Name|Price|Detail|

        |-|-|-|

        |[Jet2](https://ink.example/jet2)|£59|9 pages a minute|

        |[Laser5](https://ink.example/laser5)|£139|28 pages a minute|'
- - user: 'Compare these three drills and save it as a PDF: http://tools.example:9090/bolt http://tools.example:9090/torq http://tools.example:9090/vex'
  - together:
    - fetch:
        url: http://tools.example:9090/bolt
    - fetch:
        url: http://tools.example:9090/torq
    - fetch:
        url: http://tools.example:9090/vex
  - result: '# Bolt

      The Bolt costs 74 dollars and has 12 volts.'
  - result: '# Torq

      The Torq costs 99 dollars and has 18 volts.'
  - result: '# Vex

      The Vex costs 58 dollars and has 10 volts.'
  - write_file:
      path: drills.pdf
      content: '# Drills


        |Name|Price|Detail|

        |-|-|-|

        |[Bolt](http://tools.example:9090/bolt)|74 dollars|12 volts|

        |[Torq](http://tools.example:9090/torq)|99 dollars|18 volts|

        |[Vex](http://tools.example:9090/vex)|58 dollars|10 volts|'
- - user: open http://192.168.1.1:8080/status
  - fetch:
      url: http://192.168.1.1:8080/status
  - result: Page
- - user: whats on http://localhost:3000/menu
  - fetch:
      url: http://localhost:3000/menu
  - result: Page
- - user: read me http://10.1.4.22:41877/news
  - fetch:
      url: http://10.1.4.22:41877/news
  - result: Page
- - user: anything in my mail I should reply to?
  - check_mail: {}
  - result: "[3] <news@shop.example>: Sale (today 07:29, unread, bulk)\n  Half price today.\n[2] Tariq <tariq@post.example>: Ladder (today 06:16, unread)\n  May I borrow your ladder?\n[1] Jess <jess@post.example>:\
      \ Quiz (today 05:56, unread)\n  Are you coming on Tuesday?\nread_mail(id) opens one. draft_mail(text,reply_to) answers one."
  - reply: Tariq asks to borrow your ladder, and Jess asks about the quiz.
  - user: write back to Jess and Tariq, yes to each
  - together:
    - draft_mail:
        text: Yes, I am coming on Tuesday.
        reply_to: Jess
    - draft_mail:
        text: Yes, you may borrow the ladder.
        reply_to: Tariq
  - receipt: Saved as Drafts/1, and not sent.
  - receipt: Saved as Drafts/2, and not sent.
- - user: who's waiting to hear from me
  - check_mail: {}
  - result: "[43] Mo <mo@post.example>: Swap (today 07:40, unread)\n  Can you cover my Sunday?\n[42] <news@shop.example>: Points (today 06:19, unread, bulk)\n  Your points expire.\n[41] Ruth <ruth@post.example>:\
      \ Cake (today 05:15, unread)\n  Could you bake for the fair?\nread_mail(id) opens one. draft_mail(text,reply_to) answers one."
  - reply: Mo asks you to cover Sunday, and Ruth asks you to bake.
  - user: draft a no to both
  - together:
    - draft_mail:
        text: Sorry, I can't cover Sunday.
        reply_to: Mo
    - draft_mail:
        text: Sorry, I can't bake for the fair.
        reply_to: Ruth
  - receipt: Saved as Drafts/1, and not sent.
  - receipt: Saved as Drafts/2, and not sent.
- - user: which emails want a response
  - check_mail: {}
  - result: "[3] <news@shop.example>: Digest (today 07:11, unread, bulk)\n  Top stories.\n[2] Wen <wen@post.example>: Tickets (today 06:35, unread)\n  Shall I book for Friday?\n[1] Cal <cal@post.example>:\
      \ Dog (today 05:45, unread)\n  Can you walk Rex tomorrow?\nread_mail(id) opens one. draft_mail(text,reply_to) answers one."
  - reply: Wen asks about booking for Friday, and Cal about walking Rex.
  - user: 'Draft answers: yes for Cal, and tell Wen to wait'
  - together:
    - draft_mail:
        text: Yes, I can walk Rex tomorrow.
        reply_to: Cal
    - draft_mail:
        text: Please wait before you book.
        reply_to: Wen
  - receipt: Saved as Drafts/1, and not sent.
  - receipt: Saved as Drafts/2, and not sent.
- - user: do any of my emails need replies
  - check_mail: {}
  - result: "[6] Ivo <ivo@post.example>: Invoice (today 07:58, unread)\n  Did you get my invoice?\n[5] Bea <bea@post.example>: Visit (today 06:13, unread)\n  Is Saturday good?\n[4] <news@shop.example>:\
      \ Offers (today 05:24, unread, bulk)\n  New in.\nread_mail(id) opens one. draft_mail(text,reply_to) answers one."
  - reply: Ivo asks about his invoice, and Bea asks if Saturday is good.
  - user: do drafts for Bea and Ivo saying yes
  - together:
    - draft_mail:
        text: Yes, Saturday is good.
        reply_to: Bea
    - draft_mail:
        text: Yes, I got your invoice.
        reply_to: Ivo
  - receipt: Saved as Drafts/1, and not sent.
  - receipt: Saved as Drafts/2, and not sent.
- - user: check my mail for questions
  - check_mail: {}
  - result: "[5] <news@shop.example>: Survey (today 07:27, unread, bulk)\n  Rate us.\n[4] Una <una@post.example>: Lift (today 06:21, unread)\n  Need a lift on Monday?\nread_mail(id) opens one. draft_mail(text,reply_to)\
      \ answers one."
  - reply: Una asks if you need a lift on Monday.
  - user: draft her a yes please
  - together:
    - draft_mail:
        text: Yes please, a lift on Monday would be great.
        reply_to: Una
  - receipt: Saved as Drafts/1, and not sent.
- - user: what mail needs dealing with
  - check_mail: {}
  - result: "[3] <news@shop.example>: Deals (today 07:26, unread, bulk)\n  Save now.\n[2] Gus <gus@post.example>: Shed (today 06:23, unread)\n  Is the shed still for sale?\n[1] Lil <lil@post.example>: Recipe\
      \ (today 05:11, unread)\n  Would you share the recipe?\nread_mail(id) opens one. draft_mail(text,reply_to) answers one."
  - reply: Gus asks about the shed, and Lil asks for the recipe.
  - user: Prepare replies to Lil and Gus, agreeing
  - together:
    - draft_mail:
        text: Yes, I'll gladly share the recipe.
        reply_to: Lil
    - draft_mail:
        text: Yes, the shed is still for sale.
        reply_to: Gus
  - receipt: Saved as Drafts/1, and not sent.
  - receipt: Saved as Drafts/2, and not sent.
- - given:
      files:
        ~/Documents/gym.pdf: '# Membership terms


          Your membership runs until 31 March 2031.


          Members must follow the club''s rules on parking.


          Members must follow the club''s rules on waste.


          Members must follow the club''s rules on noise.


          Members must follow the club''s rules on guests.


          Members must follow the club''s rules on deliveries.


          Members must follow the club''s rules on storage.


          Members must follow the club''s rules on signs.


          Members must follow the club''s rules on smoking.


          Members must follow the club''s rules on lighting.


          Members must follow the club''s rules on access.


          Members must follow the club''s rules on parking.


          Members must follow the club''s rules on waste.


          Members must follow the club''s rules on noise.


          Members must follow the club''s rules on guests.


          Members must follow the club''s rules on deliveries.


          Members must follow the club''s rules on storage.


          Members must follow the club''s rules on signs.


          Members must follow the club''s rules on smoking.


          Members must follow the club''s rules on lighting.


          Members must follow the club''s rules on access.


          Members must follow the club''s rules on parking.


          Members must follow the club''s rules on waste.


          Members must follow the club''s rules on noise.


          Members must follow the club''s rules on guests.


          Members must follow the club''s rules on deliveries.


          Members must follow the club''s rules on storage.


          Members must follow the club''s rules on signs.


          Members must follow the club''s rules on smoking.


          Members must follow the club''s rules on lighting.


          Members must follow the club''s rules on access.'
  - attach:
    - ~/Documents/gym.pdf
  - user: By when must I cancel, and on what page is that?
  - read_file:
      path: gym.pdf
      search: cancel
  - result: '[Page 4, part 2]

      Members must follow the club''s rules on waste.

      We may cancel a class at short notice.

      Members must follow the club''s rules on noise.

      [Page 17, part 6]

      Members must follow the club''s rules on signs.

      To cancel your membership, write to us by 14 February 2031.

      Members must follow the club''s rules on access.

      [Best 2 of 2 matching passages.]'
  - reply: By 14 February 2031, on page 17.
  - user: remind me a week before then
  - remind:
      text: Cancel the gym membership
      when: a week before 14 February 2031
- - given:
      files:
        ~/Documents/plot.pdf: '# Allotment agreement


          This agreement starts on 1 May 2030.


          Plot holders shall observe the committee''s guidance on parking.


          Plot holders shall observe the committee''s guidance on waste.


          Plot holders shall observe the committee''s guidance on noise.


          Plot holders shall observe the committee''s guidance on guests.


          Plot holders shall observe the committee''s guidance on deliveries.


          Plot holders shall observe the committee''s guidance on storage.


          Plot holders shall observe the committee''s guidance on signs.


          Plot holders shall observe the committee''s guidance on smoking.


          Plot holders shall observe the committee''s guidance on lighting.


          Plot holders shall observe the committee''s guidance on access.


          Plot holders shall observe the committee''s guidance on parking.


          Plot holders shall observe the committee''s guidance on waste.


          Plot holders shall observe the committee''s guidance on noise.


          Plot holders shall observe the committee''s guidance on guests.


          Plot holders shall observe the committee''s guidance on deliveries.


          Plot holders shall observe the committee''s guidance on storage.


          Plot holders shall observe the committee''s guidance on signs.


          Plot holders shall observe the committee''s guidance on smoking.


          Plot holders shall observe the committee''s guidance on lighting.


          Plot holders shall observe the committee''s guidance on access.


          Plot holders shall observe the committee''s guidance on parking.


          Plot holders shall observe the committee''s guidance on waste.


          Plot holders shall observe the committee''s guidance on noise.


          Plot holders shall observe the committee''s guidance on guests.


          Plot holders shall observe the committee''s guidance on deliveries.


          Plot holders shall observe the committee''s guidance on storage.


          Plot holders shall observe the committee''s guidance on signs.


          Plot holders shall observe the committee''s guidance on smoking.


          Plot holders shall observe the committee''s guidance on lighting.


          Plot holders shall observe the committee''s guidance on access.'
  - attach:
    - ~/Documents/plot.pdf
  - user: What date do I have to pay the rent by? Which page?
  - read_file:
      path: plot.pdf
      search: rent
  - result: '[Page 12, part 5]

      Plot holders shall observe the committee''s guidance on waste.

      Rent is due by 9 October 2030.

      Plot holders shall observe the committee''s guidance on noise.

      [Page 26, part 9]

      Plot holders shall observe the committee''s guidance on signs.

      Rent is reviewed every three years.

      Plot holders shall observe the committee''s guidance on access.

      [Best 2 of 2 matching passages.]'
  - reply: By 9 October 2030, on page 12.
- - given:
      files:
        ~/Documents/boiler.pdf: '# Service contract


          Cover lasts until 6 June 2031.


          The customer agrees to our standard terms on parking.


          The customer agrees to our standard terms on waste.


          The customer agrees to our standard terms on noise.


          The customer agrees to our standard terms on guests.


          The customer agrees to our standard terms on deliveries.


          The customer agrees to our standard terms on storage.


          The customer agrees to our standard terms on signs.


          The customer agrees to our standard terms on smoking.


          The customer agrees to our standard terms on lighting.


          The customer agrees to our standard terms on access.


          The customer agrees to our standard terms on parking.


          The customer agrees to our standard terms on waste.


          The customer agrees to our standard terms on noise.


          The customer agrees to our standard terms on guests.


          The customer agrees to our standard terms on deliveries.


          The customer agrees to our standard terms on storage.


          The customer agrees to our standard terms on signs.


          The customer agrees to our standard terms on smoking.


          The customer agrees to our standard terms on lighting.


          The customer agrees to our standard terms on access.


          The customer agrees to our standard terms on parking.


          The customer agrees to our standard terms on waste.


          The customer agrees to our standard terms on noise.


          The customer agrees to our standard terms on guests.


          The customer agrees to our standard terms on deliveries.


          The customer agrees to our standard terms on storage.


          The customer agrees to our standard terms on signs.


          The customer agrees to our standard terms on smoking.


          The customer agrees to our standard terms on lighting.


          The customer agrees to our standard terms on access.'
  - attach:
    - ~/Documents/boiler.pdf
  - user: when's the deadline to renew and where does it say so
  - read_file:
      path: boiler.pdf
      search: renew
  - result: '[Page 8, part 3]

      The customer agrees to our standard terms on waste.

      Engineers renew their licence yearly.

      The customer agrees to our standard terms on noise.

      [Page 21, part 8]

      The customer agrees to our standard terms on signs.

      To renew, the customer must reply by 30 April 2031.

      The customer agrees to our standard terms on access.

      [Best 2 of 2 matching passages.]'
  - reply: You must reply by 30 April 2031, on page 21.
  - user: Set a reminder for ten days before that date
  - remind:
      text: Renew the boiler contract
      when: ten days before 30 April 2031
- - given:
      files:
        ~/Documents/flat.pdf: '# Rental contract


          The term ends on 28 July 2031.


          The renter will respect the building''s policy on parking.


          The renter will respect the building''s policy on waste.


          The renter will respect the building''s policy on noise.


          The renter will respect the building''s policy on guests.


          The renter will respect the building''s policy on deliveries.


          The renter will respect the building''s policy on storage.


          The renter will respect the building''s policy on signs.


          The renter will respect the building''s policy on smoking.


          The renter will respect the building''s policy on lighting.


          The renter will respect the building''s policy on access.


          The renter will respect the building''s policy on parking.


          The renter will respect the building''s policy on waste.


          The renter will respect the building''s policy on noise.


          The renter will respect the building''s policy on guests.


          The renter will respect the building''s policy on deliveries.


          The renter will respect the building''s policy on storage.


          The renter will respect the building''s policy on signs.


          The renter will respect the building''s policy on smoking.


          The renter will respect the building''s policy on lighting.


          The renter will respect the building''s policy on access.


          The renter will respect the building''s policy on parking.


          The renter will respect the building''s policy on waste.


          The renter will respect the building''s policy on noise.


          The renter will respect the building''s policy on guests.


          The renter will respect the building''s policy on deliveries.


          The renter will respect the building''s policy on storage.


          The renter will respect the building''s policy on signs.


          The renter will respect the building''s policy on smoking.


          The renter will respect the building''s policy on lighting.


          The renter will respect the building''s policy on access.'
  - attach:
    - ~/Documents/flat.pdf
  - user: how long until I get my deposit back, give me the page too
  - read_file:
      path: flat.pdf
      search: deposit
  - result: '[Page 19, part 7]

      The renter will respect the building''s policy on waste.

      The deposit is returned within 21 days.

      The renter will respect the building''s policy on noise.

      [Page 24, part 9]

      The renter will respect the building''s policy on signs.

      No deposit is needed for keys.

      The renter will respect the building''s policy on access.

      [Best 2 of 2 matching passages.]'
  - reply: Within 21 days, on page 19.
- - given:
      files:
        ~/Documents/school.pdf: '# Parents'' guide


          The year begins on 3 September 2030.


          Families are asked to keep to the school''s advice on parking.


          Families are asked to keep to the school''s advice on waste.


          Families are asked to keep to the school''s advice on noise.


          Families are asked to keep to the school''s advice on guests.


          Families are asked to keep to the school''s advice on deliveries.


          Families are asked to keep to the school''s advice on storage.


          Families are asked to keep to the school''s advice on signs.


          Families are asked to keep to the school''s advice on smoking.


          Families are asked to keep to the school''s advice on lighting.


          Families are asked to keep to the school''s advice on access.


          Families are asked to keep to the school''s advice on parking.


          Families are asked to keep to the school''s advice on waste.


          Families are asked to keep to the school''s advice on noise.


          Families are asked to keep to the school''s advice on guests.


          Families are asked to keep to the school''s advice on deliveries.


          Families are asked to keep to the school''s advice on storage.


          Families are asked to keep to the school''s advice on signs.


          Families are asked to keep to the school''s advice on smoking.


          Families are asked to keep to the school''s advice on lighting.


          Families are asked to keep to the school''s advice on access.


          Families are asked to keep to the school''s advice on parking.


          Families are asked to keep to the school''s advice on waste.


          Families are asked to keep to the school''s advice on noise.


          Families are asked to keep to the school''s advice on guests.


          Families are asked to keep to the school''s advice on deliveries.


          Families are asked to keep to the school''s advice on storage.


          Families are asked to keep to the school''s advice on signs.


          Families are asked to keep to the school''s advice on smoking.


          Families are asked to keep to the school''s advice on lighting.


          Families are asked to keep to the school''s advice on access.'
  - attach:
    - ~/Documents/school.pdf
  - user: By what day do they need trip consent?
  - read_file:
      path: school.pdf
      search: consent
  - result: '[Page 6, part 3]

      Families are asked to keep to the school''s advice on waste.

      Trips leave from the side gate.

      Families are asked to keep to the school''s advice on noise.

      [Page 15, part 6]

      Families are asked to keep to the school''s advice on signs.

      Consent for trips must be given by 20 September 2030.

      Families are asked to keep to the school''s advice on access.

      [Best 2 of 2 matching passages.]'
  - reply: By 20 September 2030, on page 15.
- - given:
      files:
        ~/Documents/unit.pdf: '# Storage licence


          This licence runs to 15 January 2031.


          The licensee shall comply with site regulations on parking.


          The licensee shall comply with site regulations on waste.


          The licensee shall comply with site regulations on noise.


          The licensee shall comply with site regulations on guests.


          The licensee shall comply with site regulations on deliveries.


          The licensee shall comply with site regulations on storage.


          The licensee shall comply with site regulations on signs.


          The licensee shall comply with site regulations on smoking.


          The licensee shall comply with site regulations on lighting.


          The licensee shall comply with site regulations on access.


          The licensee shall comply with site regulations on parking.


          The licensee shall comply with site regulations on waste.


          The licensee shall comply with site regulations on noise.


          The licensee shall comply with site regulations on guests.


          The licensee shall comply with site regulations on deliveries.


          The licensee shall comply with site regulations on storage.


          The licensee shall comply with site regulations on signs.


          The licensee shall comply with site regulations on smoking.


          The licensee shall comply with site regulations on lighting.


          The licensee shall comply with site regulations on access.


          The licensee shall comply with site regulations on parking.


          The licensee shall comply with site regulations on waste.


          The licensee shall comply with site regulations on noise.


          The licensee shall comply with site regulations on guests.


          The licensee shall comply with site regulations on deliveries.


          The licensee shall comply with site regulations on storage.


          The licensee shall comply with site regulations on signs.


          The licensee shall comply with site regulations on smoking.


          The licensee shall comply with site regulations on lighting.


          The licensee shall comply with site regulations on access.'
  - attach:
    - ~/Documents/unit.pdf
  - user: whats the last day I can hand in notice? page number pls
  - read_file:
      path: unit.pdf
      search: notice
  - result: '[Page 5, part 2]

      The licensee shall comply with site regulations on waste.

      We give a week of notice before moving goods.

      The licensee shall comply with site regulations on noise.

      [Page 28, part 10]

      The licensee shall comply with site regulations on signs.

      The licensee must give notice by 1 December 2030 to leave.

      The licensee shall comply with site regulations on access.

      [Best 2 of 2 matching passages.]'
  - reply: 1 December 2030, on page 28.

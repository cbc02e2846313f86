# Model-written and model-labelled. See docs/training.md.
- - user: we're taking Gran to Whitby on 9 August, 5 of us, budget 600
  - reply: Lovely. Would you like a cottage or a hotel?
  - user: cottage, and it has to have no stairs
  - reply: A bungalow near the harbour would suit her.
  - user: Summarize our conversation so far in under 200 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: The user is taking Gran to Whitby on 9 August, with 5 people and a budget of 600. They chose a cottage, which must have no stairs. I suggested a bungalow near the harbour. Nothing is booked yet.
- - user: remind me friday 3pm to ring Mr Osei about the boundary wall
  - remind:
      text: Ring Mr Osei about the boundary wall
      when: friday 3pm
  - user: he wants 850 for half the repair, is that fair
  - reply: Ask to see two written quotes before you agree.
  - user: Summarize our conversation so far in under 150 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: I set a reminder for Friday at 3pm to ring Mr Osei about the boundary wall. He wants 850 for half the repair, and the user asked if that is fair. I advised seeing two written quotes first. They
      have not decided.
- - user: my interview at Corley Foods is on the 17th, for shift supervisor
  - reply: Good luck! Shall we practise some questions?
  - user: later. I can't decide whether to mention my gap year
  - reply: Mention it briefly, with what you learnt.
  - user: Summarize our conversation so far in under 300 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: The user has an interview at Corley Foods on the 17th, for shift supervisor. They are unsure whether to mention their gap year, and I advised mentioning it briefly, with what they learnt. They
      want to practise questions later.
- - user: save menu.txt with leek soup, roast hake and plum tart
  - write_file:
      path: menu.txt
      content: 'Leek soup

        Roast hake

        Plum tart'
  - user: Imran can't eat fish though. 8 guests in all
  - reply: A mushroom pie would be an easy second main.
  - user: Summarize our conversation so far in under 250 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: I saved menu.txt with leek soup, roast hake and plum tart. There are 8 guests, and Imran cannot eat fish. I suggested a mushroom pie as a second main, which is not yet in the file.
- - user: the Fiesta failed its test on brakes and a tyre, they quoted 410
  - reply: That stings. How much is the car worth?
  - user: maybe 1200. thinking of selling to my cousin Bo instead
  - reply: Tell Bo about the faults, and take the repairs off the price.
  - user: Summarize our conversation so far in under 120 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: The user's Fiesta failed its test on brakes and a tyre, with a quote of 410. It is worth about 1200. They may sell it to their cousin Bo. I advised telling Bo of the faults and taking the repairs
      off the price.
- - user: I'm learning Portuguese for a move to Porto in March
  - reply: How exciting! How much time have you got each day?
  - user: 20 mins on the train. verbs are the hard bit
  - reply: Take five common verbs a week, and say them aloud.
  - user: Summarize our conversation so far in under 200 words, for your own later use. Keep names, numbers, dates, decisions and open questions. Write only the summary.
  - reply: The user is learning Portuguese for a move to Porto in March. They have 20 minutes a day, on the train, and find verbs hard. I suggested five common verbs a week, said aloud.

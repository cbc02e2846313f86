# Made-up homes. Lessons are dealt out among them, so that the adapter depends on none.
sam:
  user: {Full Name: Sam, Preferred Name: Sam}
  workspace: /home/sam/.local/share/sidekin/agent_file_system/workspace
  now: 2027-06-04T18:32
priya:
  user: {Full Name: Priya, Preferred Name: Priya, Job: Nurse}
  workspace: /Users/priya/Library/Application Support/sidekin/agent_file_system/workspace
  now: 2027-09-14T08:05
joe:
  user: {Full Name: Joe, Preferred Name: Joe}
  workspace: C:\Users\joe\AppData\Local\sidekin\agent_file_system\workspace
  now: 2028-01-23T13:47
mei:
  user: {Full Name: Mei, Preferred Name: Mei}
  workspace: /home/mei/.local/share/sidekin/agent_file_system/workspace
  now: 2027-11-08T09:20
omar:
  user: {Full Name: Omar, Preferred Name: Omar, Location: Cardiff}
  workspace: /Users/omar/Library/Application Support/sidekin/agent_file_system/workspace
  now: 2028-04-20T11:03
kit:
  user: {Full Name: Kit, Preferred Name: Kit}
  workspace: /home/kit/.local/share/sidekin/agent_file_system/workspace
  now: 2027-03-20T07:41
  apps:
    Reading:
      fields:
      - {name: title, type: text}
      - {name: author, type: text}
      - {name: pages, type: number}
      - {name: finished, type: yes_no}
      records:
      - {title: Middlemarch, author: George Eliot, pages: 880, finished: true}
      - {title: Dune, author: Frank Herbert, pages: 412, finished: false}
      - {title: Emma, author: Jane Austen, pages: 474, finished: true}
    Spending:
      fields:
      - {name: what, type: text}
      - {name: cost, type: number}
      - {name: paid, type: yes_no}
      records:
      - {what: Petrol, cost: 48.2, paid: true}
      - {what: Window cleaner, cost: 15, paid: false}
      - {what: Vet, cost: 86.5, paid: false}
ada:
  user: {Full Name: Ada, Preferred Name: Ada}
  workspace: C:\Users\ada\AppData\Local\sidekin\agent_file_system\workspace
  now: 2027-07-28T15:26
  apps:
    Workouts:
      fields:
      - {name: exercise, type: text}
      - {name: minutes, type: number}
      records:
      - {exercise: Rowing, minutes: 40}
      - {exercise: Swim, minutes: 25}
      - {exercise: Yoga, minutes: 55}
    Wine:
      fields:
      - {name: name, type: text}
      - {name: bottles, type: number}
      - {name: rack, type: text}
      records:
      - {name: Rioja, bottles: 6, rack: A}
      - {name: Chablis, bottles: 2, rack: B}
      - {name: Malbec, bottles: 11, rack: A}
    Gifts:
      fields:
      - {name: idea, type: text}
      - {name: person, type: text}
      - {name: bought, type: yes_no}
      records:
      - {idea: Chess set, person: Dad, bought: false}
      - {idea: Scarf, person: Nan, bought: true}
      - {idea: Kite, person: Theo, bought: false}
luis:
  user: {Full Name: Luis, Preferred Name: Luis}
  workspace: /home/luis/.local/share/sidekin/agent_file_system/workspace
  now: 2028-10-10T16:54
  apps:
    Seedlings:
      fields:
      - {name: plant, type: text}
      - {name: bed, type: text}
      - {name: count, type: number}
      records:
      - {plant: Leek, bed: North, count: 30}
      - {plant: Kale, bed: South, count: 12}
      - {plant: Radish, bed: North, count: 45}
    Invoices:
      fields:
      - {name: client, type: text}
      - {name: amount, type: number}
      - {name: settled, type: yes_no}
      records:
      - {client: Marlow Cafe, amount: 320, settled: true}
      - {client: Hart and Sons, amount: 1150, settled: false}
      - {client: Dr Reyes, amount: 95, settled: false}
noa:
  user: {Full Name: Noa, Preferred Name: Noa}
  workspace: /Users/noa/Library/Application Support/sidekin/agent_file_system/workspace
  now: 2027-12-02T12:12
  apps:
    Fuel:
      fields:
      - {name: garage, type: text}
      - {name: litres, type: number}
      - {name: price, type: number}
      records:
      - {garage: Hilltop, litres: 32, price: 47.1}
      - {garage: Ringway, litres: 41.5, price: 59.76}
      - {garage: Hilltop, litres: 28, price: 40.32}
    Vinyl:
      fields:
      - {name: album, type: text}
      - {name: artist, type: text}
      - {name: shelf, type: text}
      records:
      - {album: Blue, artist: Joni Mitchell, shelf: Top}
      - {album: Kind of Blue, artist: Miles Davis, shelf: Middle}
      - {album: Hejira, artist: Joni Mitchell, shelf: Top}
    Guests:
      fields:
      - {name: name, type: text}
      - {name: seats, type: number}
      - {name: replied, type: yes_no}
      records:
      - {name: The Patels, seats: 4, replied: true}
      - {name: Uncle Bert, seats: 1, replied: false}
      - {name: Freya, seats: 2, replied: true}
eve:
  user: {Full Name: Eve, Preferred Name: Eve}
  workspace: /home/eve/.local/share/sidekin/agent_file_system/workspace
  now: 2029-02-26T10:38
  apps:
    Freezer:
      fields:
      - {name: food, type: text}
      - {name: portions, type: number}
      - {name: drawer, type: text}
      records:
      - {food: Chilli, portions: 3, drawer: Top}
      - {food: Fish pie, portions: 2, drawer: Bottom}
      - {food: Soup, portions: 5, drawer: Top}
    Lessons:
      fields:
      - {name: pupil, type: text}
      - {name: hours, type: number}
      - {name: fee, type: number}
      - {name: paid, type: yes_no}
      records:
      - {pupil: Isla, hours: 1, fee: 28, paid: true}
      - {pupil: Ravi, hours: 1.5, fee: 42, paid: false}
      - {pupil: Conor, hours: 2, fee: 56, paid: false}

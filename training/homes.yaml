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
tess:
  user: {Full Name: Tess, Preferred Name: Tess}
  workspace: /Users/tess/Library/Application Support/sidekin/agent_file_system/workspace
  now: 2027-05-19T19:10
  apps:
    Hikes:
      fields:
      - {name: date, type: date}
      - {name: trail, type: text}
      - {name: miles, type: number}
      records:
      - {date: "2027-04-25", trail: Crow Ridge, miles: 11}
      - {date: "2027-05-15", trail: Mill Loop, miles: 6.5}
      - {date: "2027-05-02", trail: Otter Bay, miles: 4}
    Cafes:
      fields:
      - {name: cafe, type: text}
      - {name: town, type: text}
      - {name: stars, type: rating}
      records:
      - {cafe: Bean There, town: Ludlow, stars: 3}
      - {cafe: The Kettle, town: Tenby, stars: 2}
      - {cafe: Juniper, town: Ludlow, stars: 5}
      - {cafe: Crumbs, town: Bath, stars: 4}
    Subscriptions:
      fields:
      - {name: service, type: text}
      - {name: monthly, type: money}
      - {name: renews, type: date}
      - {name: shared, type: yes_no}
      records:
      - {service: Cloud backup, monthly: 2.49, renews: "2027-06-11", shared: true}
      - {service: Gym, monthly: 34, renews: "2027-06-01", shared: false}
      - {service: Veg box, monthly: 22.5, renews: "2027-05-24", shared: false}
raj:
  user: {Full Name: Raj, Preferred Name: Raj}
  workspace: C:\Users\raj\AppData\Local\sidekin\agent_file_system\workspace
  now: 2028-07-06T08:47
  apps:
    Repairs:
      fields:
      - {name: work, type: text}
      - {name: vehicle, type: choice, choices: [Car, Van, Bike]}
      - {name: charge, type: money}
      - {name: date, type: date}
      records:
      - {work: Brake pads, vehicle: Car, charge: 140, date: "2028-06-27"}
      - {work: Clutch, vehicle: Van, charge: 615, date: "2028-02-09"}
      - {work: Chain, vehicle: Bike, charge: 24.5, date: "2028-06-03"}
      - {work: Wipers, vehicle: Car, charge: 31, date: "2028-04-18"}
    Films:
      fields:
      - {name: film, type: text}
      - {name: genre, type: choice, choices: [Comedy, Drama, Horror, Action]}
      - {name: score, type: rating}
      - {name: seen, type: yes_no}
      records:
      - {film: Airplane, genre: Comedy, score: 4, seen: true}
      - {film: Alien, genre: Horror, score: 5, seen: true}
      - {film: Casablanca, genre: Drama, seen: false}
      - {film: Grown Ups, genre: Comedy, score: 2, seen: true}
    Loans:
      fields:
      - {name: item, type: text}
      - {name: borrower, type: text}
      - {name: returned, type: yes_no}
      records:
      - {item: Ladder, borrower: Gus, returned: false}
      - {item: Tent, borrower: Marta, returned: true}
      - {item: Drill, borrower: Femi, returned: false}
ines:
  user: {Full Name: Ines, Preferred Name: Ines}
  workspace: /home/ines/.local/share/sidekin/agent_file_system/workspace
  now: 2029-03-13T14:22
  apps:
    Eggs:
      fields:
      - {name: day, type: date}
      - {name: laid, type: number}
      - {name: note, type: text}
      records:
      - {day: "2029-02-27", laid: 4, note: Frost}
      - {day: "2029-03-08", laid: 9}
      - {day: "2029-03-10", laid: 6}
    Orders:
      fields:
      - {name: customer, type: text}
      - {name: cake, type: text}
      - {name: quote, type: money}
      - {name: due, type: date}
      - {name: collected, type: yes_no}
      records:
      - {customer: Mrs Okafor, cake: Lemon, quote: 26, due: "2029-03-09", collected: true}
      - {customer: Dylan, cake: Wedding, quote: 240, due: "2029-04-07", collected: false}
      - {customer: Bea, cake: Carrot, quote: 32, due: "2029-03-16", collected: false}
    Yarn:
      fields:
      - {name: colour, type: text}
      - {name: fibre, type: choice, choices: [Wool, Cotton, Acrylic]}
      - {name: balls, type: number}
      records:
      - {colour: Mustard, fibre: Wool, balls: 5}
      - {colour: Teal, fibre: Cotton, balls: 2}
      - {colour: Cream, fibre: Acrylic, balls: 12}
      - {colour: Rust, fibre: Wool, balls: 8}
wyn:
  user: {Full Name: Wyn, Preferred Name: Wyn}
  workspace: /home/wyn/.local/share/sidekin/agent_file_system/workspace
  now: 2027-10-24T17:35
  apps:
    Catches:
      fields:
      - {name: fish, type: text}
      - {name: pounds, type: number}
      - {name: lake, type: text}
      - {name: caught, type: date}
      records:
      - {fish: Perch, pounds: 1.5, lake: Bala, caught: "2027-10-16"}
      - {fish: Pike, pounds: 14, lake: Heron Pool, caught: "2027-08-29"}
      - {fish: Tench, pounds: 5, lake: Bala, caught: "2027-09-11"}
    Donations:
      fields:
      - {name: charity, type: text}
      - {name: sum, type: money}
      - {name: method, type: choice, choices: [Cash, Card, Cheque]}
      - {name: date, type: date}
      records:
      - {charity: Lifeboats, sum: 25, method: Card, date: "2027-09-05"}
      - {charity: Food bank, sum: 12.5, method: Cash, date: "2027-10-19"}
      - {charity: Hospice, sum: 60, method: Card, date: "2027-10-02"}
    Jigsaws:
      fields:
      - {name: picture, type: text}
      - {name: pieces, type: number}
      - {name: fun, type: rating}
      - {name: complete, type: yes_no}
      records:
      - {picture: Lighthouse, pieces: 500, fun: 3, complete: true}
      - {picture: World map, pieces: 2000, complete: false}
      - {picture: Venice, pieces: 1000, fun: 5, complete: true}
      - {picture: Owls, pieces: 750, complete: false}

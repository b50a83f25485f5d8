# Names of expenses by category id, and notes. No name is part of another.
names:
  1: [Key cutting, Postage stamps, Passport photos, Phone case, Umbrella, Dry cleaning, Bank fee, Locker rental]
  2: [Tax refund, Sold bicycle, Freelance job, Tutoring pay, Cashback, Garage sale, Overtime, Prize money]
  3: [Bakery, Sushi night, Fruit market, Coffee beans, Pizza delivery, Noodle bar, Ice cream, Deli lunch]
  4: [Plumber, Water bill, Curtains, Light bulbs, Door repair, Wall paint, Gas meter, New doormat]
  5: [Wedding gift, Pub quiz, Birthday cake, Team dinner, Picnic, Flowers, Reunion, Greeting cards]
  6: [Cinema, Board game, Concert seats, Bowling, Museum pass, Comic books, Escape room, Mini golf]
  7: [Taxi ride, Train fare, Parking, Ferry, Bus card, Tyre change, Road toll, Airport shuttle]
  8: [Rain jacket, Wool socks, Running shoes, Scarf, Leather belt, Winter gloves, Jeans, Sun hat]
  9: [Dentist, Eye test, Vitamins, Flu jab, Physio, Bandages, Cough syrup, Massage]
  10: [Textbook, Piano lesson, Exam fee, Pottery class, Dictionary, Notebooks, Online course, Library fine]
  11: [Animal shelter, Food drive, School raffle, Tree planting, Charity run, Lifeboat fund, Toy appeal, Choir roof]
notes:
  - Paid by card
  - Paid in cash
  - Keep the receipt
  - Split with a friend
  - Once a year
  - Claim it back
  - Was on offer
  - Paid late
  - Booked online
  - Bought in town
  - Second time this month
  - Check the price next time

# No title is part of another, or holds a comma or the word "and". Each fits on one line of the list.
titles: [
  Renew the passport, Book a haircut, Descale the kettle, Return library books, Pay the gas bill, Wash the car,
  Order printer ink, Oil the bike chain, Sort the recycling, Defrost the freezer, Mend the garden gate, Post the parcel,
  Buy train tickets, Update the CV, Clean the gutters, Test smoke alarms, Collect the suit, Repot the fern,
  Cancel the gym plan, Sign the lease, Scan old photos, Bleed the radiators, Ring the plumber, Frame the poster,
  File the tax return, Sharpen the knives, Label the fuse box, Hem the curtains, Tune the piano, Sweep the chimney,
  Read the meter, Wrap the presents, Insure the scooter, Empty the shed, Polish the boots, Print the tickets,
  Rake the leaves, Fix the doorbell, Shred old letters, Plant tulip bulbs, Donate the cot, Charge the drill,
]
notes:
  - Takes about an hour
  - Keep the receipt
  - Best done in the morning
  - Check the opening hours first
  - The papers are in the blue folder
  - Put off twice already
  - Compare prices online
  - Do it on the way home
  - Needs cash
  - Details are on the fridge
  - Only if it stays dry
  - Take a photo afterwards
people: [Marta, Marek, Nadia, Nadim, Oskar, Odile, Priya, Pavel, Tomas, Tamsin]
# What a description can say about a person.
waiting: "Waiting for {}"
mentions: ["Tell {} when it is done", "{} suggested this", "No longer waiting for {}"]
projects:
  Plan the party: [Hire the hall, Send invitations, Choose a cake, Make a playlist, Borrow chairs]
  Move the office: [Get removal quotes, Pack the archive, Redirect the mail, Order new desks, Hand back the keys]
  Paint the hallway: [Pick a colour, Buy dust sheets, Sand the walls, Tape the edges, Apply the primer]
  Prepare the talk: [Draft an outline, Draw the charts, Write the handout, Rehearse aloud, Upload the slides]
  Sell the camper: [Find the logbook, Valet the inside, Write the advert, Set a price, Arrange viewings]

# No title is part of another, or of a notebook's. Bodies are short enough to be retyped.
notes:
  Personal:
    Films to watch: "- The Salt Road\n- Nine Lanterns\n- A Quiet Harbour"
    Gift ideas: "- Pocket telescope\n- Linen apron"
    Morning stretches: "1. Neck rolls\n2. Side bends\n3. Calf raises"
    Favourite quotes: "> Start where you are."
    Books on loan: "Two atlases are due back in November."
    Clothes sizes: "Shoes 42\nShirts medium"
  Work:
    Desk booking rules: "Book by noon on the day before."
    Expense codes: "- Travel: T40\n- Meals: M15"
    Interview questions: "# Openers\n- What did you build last?"
    Printer setup: "Use the second tray for labels."
    Quarterly goals: "1. Ship the new portal\n2. Halve the backlog"
    Style reminders: "Keep sentences **short**."
  Home:
    Paint colours: "- Kitchen: pale sage\n- Landing: chalk white"
    Bin days: "Glass goes out every second Friday."
    Window measurements: "Bedroom 120 by 140 cm"
    Boiler settings: "Keep the pressure near 1.5 bar."
    Spare key places: "One is with the neighbours."
    Appliance warranties: "The dishwasher is covered until May."
  Travel:
    Lisbon sights: "- Tile museum\n- Tram to the castle"
    Ferry times: "Mornings at 7:40 and 10:15"
    Useful phrases: "# Greetings\nBom dia\nBoa noite"
    Campsite shortlist: "- Pine Hollow\n- Otter Bend"
    Luggage limits: "One cabin bag of up to 8 kg"
    Walking routes: "The cliff path takes three hours."
  Garden:
    Sowing calendar: "Broad beans go in during November."
    Compost mix: "Two parts brown to one part green"
    Rose pruning: "Cut just above an outward bud."
    Pond plants: "- Water mint\n- Marsh marigold"
    Bird sightings: "A goldfinch came to the feeder."
    Seed stock: "- Radish\n- Chard\n- Sweet peas"
todos:
  Personal: [Renew the bus pass, Write to Grandad, Book an eye test, Back up the phone, Join the choir, Mend the rucksack]
  Work: [Submit the timesheet, Review the contract, Update the roadmap, Order name badges, Clear the archive, Plan the demo]
  Home: [Seal the bath, Replace the fuse, Wash the curtains, Service the stove, Tidy the loft, Oil the hinges]
  Travel: [Reserve the hostel, Exchange some money, Print the visa form, Check the tyres, Buy an adapter, Pick the seats]
  Garden: [Stake the dahlias, Net the cabbages, Mow the verge, Lift the potatoes, Clean the pots, Trim the hedge]
# In pairs that look alike.
people: [Marta, Marek, Nadia, Nadim, Oskar, Odile, Priya, Pavel, Tomas, Tamsin]
meetings: [
  Budget review, Design critique, Hiring panel, Launch rehearsal, Safety briefing, Sales forecast, Sprint planning,
  Supplier call, Town hall, Website workshop, Pricing debate, Support handover,
]
topics: [
  Agreed the next milestones, Went through the open risks, Put off the office move, Compared the two offers,
  Looked at customer feedback, Settled the holiday rota,
]
attendance:
  - "{invited} people were invited, and {present} attended.\n{absent} sent apologies."
  - "Apologies from {absent} of the {invited} invited.\nWe counted {present} attendees."
  - "Invited: {invited}\nAttended: {present}\nExcused: {absent}"
actions: [
  Send the revised quote, Book the large room, Draft the press release, Chase the late invoice, Test the backup,
  Collect the feedback forms, Share the slides, Order more samples, Brief the night shift, Check the licence terms,
]
recipes: [
  Apple crumble, Plum crumble, Lemon loaf, Ginger loaf, Oat biscuits, Spiced biscuits, Cherry scones, Date scones,
  Carrot muffins, Pear muffins,
]
# In pairs that look alike, with the amounts that suit them.
ingredients:
  - [[rye flour, spelt flour], [1 cup, 2 cups, 3 cups, 1/2 cup, 3/4 cup]]
  - [[brown sugar, icing sugar], [1 cup, 1/2 cup, 1/3 cup, 2/3 cup, 4 tablespoons]]
  - [[baking soda, baking powder], [1 teaspoon, 2 teaspoons, 1/2 teaspoon, 1/4 teaspoon]]
  - [[poppy seeds, sesame seeds], [1 tablespoon, 2 tablespoons, 3 tablespoons, 2 teaspoons]]
  - [[maple syrup, golden syrup], [2 tablespoons, 5 tablespoons, 1/4 cup, 3 teaspoons]]
packing: [
  Sun cream, Sun hat, Rain jacket, Rain cover, Phone charger, Camera charger, Walking boots, Walking poles, Torch,
  Water bottle, Towel, Guidebook, Plasters, Earplugs,
]
checklists: [Weekend bag, Day hike kit, Festival kit, Beach bag, Boat trip kit]
# Notes that give a telephone number.
calling:
  Emergency numbers: [Home, "Plumber: {}\nAsk for the weekend rate."]
  Leak history: [Home, "The tap dripped again in June.\nRang {} and it was fixed."]
  House sitter guide: [Travel, "Feed the cat twice a day.\nIf a pipe bursts, call {} at once."]
  Outdoor tap: [Garden, "Drain it before the frost.\nFitted by the firm on {} last spring."]
  Office kitchen: [Work, "The sink blocks easily.\nFor repairs dial {} before noon."]
  People to thank: [Personal, "The kind fitter on {} came late at night."]

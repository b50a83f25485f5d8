# Invented people, places and goods. No name is part of another.
first: [Alba, Boris, Cleo, Dmitri, Esme, Fabian, Gwen, Hamid, Imke, Joaquin, Kaito, Leila, Milos, Noor, Otto, Petra,
  Rashid, Selma, Tobias, Vera, Wim, Yasmin]
last: [Achterberg, Bellamy, Corvo, Dunmore, Ferreira, Galloway, Holm, Ibarra, Kowal, Larkin, Marsh, Nakai, Oduya, Pryce,
  Rourke, Soto, Thorne, Vance]
areas: [207, 218, 307, 406, 505, 603, 701, 802]
streets: [Alder Road, Mill Lane, Quarry Street, Heron Way, Kiln Row, Orchard Close, Ferry Street, Beacon Hill]
towns: [Ashcombe, Brindlemere, Caldwick, Dunharrow, Elverton, Fenwold, Gorsely, Hollin Bay, Ivermoor, Jessop Cross,
  Kestrel Point, Larkhaven, Marlbrook, Nettlesby, Oxmere, Pellbridge, Quenby, Rushmarket, Saltreach, Thornvale]
rivers: [Arle, Brede, Corran, Dovey, Esker, Fyne, Garrow, Hale]
trades: [miller, surveyor, boat builder, wool merchant, printer, physician, clockmaker, botanist]
sights: [covered market, lighthouse, cheese fair, glassworks, rose gardens, clock tower, rowing club, paper mill]
regions: [North, South, Coast]
products:
  Kitchen: {Steel kettle: kettle, Bread toaster: toaster, Jug blender: blender, Stock pot: pot_steam, Chef knife: knife,
    Coffee maker: coffee_maker, Mixing bowl: bowl_mix}
  Garden: {Watering can: watering_can, Digging spade: shovel, Leaf rake: rake, Tulip bulbs: flower_tulip,
    Herb seeds: seed, Charcoal grill: grill, Garden bench: bench}
  Office: {Desk lamp: desk_lamp, Calculator: calculator, Fountain pen: fountain_pen, Lined notebook: notebook,
    Wireless mouse: mouse, Wall clock: clock_outline, Metal ruler: ruler}
  Outdoor: {Dome tent: tent, Day backpack: bag_personal, Flashlight: flashlight, Binoculars: binoculars,
    Compass: compass, Hiking boots: shoe_cleat, Life jacket: lifebuoy}
events: [Makers Weekend, Open Data Days, Coastal Film Forum, Urban Garden Summit, Sound and Story Festival]
workshops: [Bookbinding, Field recording, Map making, Screen printing, Soldering, Stop motion, Wood carving]
rooms: [Single, Twin, Double, Garden studio, Family suite]
comments: [The lift was slow, Lovely view of the bay, Breakfast ended too early, Very quiet at night,
  The pillows were too soft, We will come again]
newsletters: [Morning Brief, Market Watchers, Kitchen Table, Match Report, Science Corner, Arts Diary, Road and Rail,
  Weather Eye, Book Shelf, Town Hall]
headlines: ["New footbridge opens in {}", "{} library to stay open late", "Record harvest around {}",
  "{} choir wins the county prize"]
bills: [Boiler check, Roof repair, Lawn care, Pest control, Gutter work, Lock change, Drain repair, Tile laying,
  Alarm test, Hedge trim, Fence paint, Oven repair, Loft lining, New blinds, Floor polish, Attic survey]
departments: [Design, Finance, Legal, Support]
roles: [Lead, Analyst, Assistant, Specialist, Coordinator]
files: [amber, birch, cedar, delta, ember, fjord, garnet, harbor, indigo, juniper, kelp, lotus]

# Titles come in pairs that are easily mistaken for each other. No name is part of another.
titles:
  - [Paper Boats, Paper Coats]
  - [Last Train North, Last Train South]
  - [Amber Morning, Amber Warning]
  - [Salt on the Stairs, Salt on the Sails]
  - [Winter Kitchen, Winter Kitten]
  - [Copper Rain, Copper Lane]
  - [Slow Lantern, Snow Lantern]
  - [Half Past June, Half Past July]
  - [Borrowed Bicycle, Borrowed Binoculars]
  - [Glass Orchard, Grass Orchard]
  - [Tin Roof Waltz, Tin Roof Tango]
  - [Every Other Tuesday, Every Other Thursday]
  - [Foxglove Road, Foxglove Row]
  - [Harbour Radio, Harbour Rodeo]
  - [Maps of Nowhere, Maps of Somewhere]
  - [Kite String Blues, Kite String Boogie]
  - [Velvet Engine, Violet Engine]
  - [Ninth Floor Window, Tenth Floor Window]
  - [Quiet Fireworks, Quiet Fireflies]
  - [Under the Pier, Under the Pines]
  - [Yellow Raincoat, Yellow Railcar]
  - [Dust and Honey, Dusk and Honey]
  - [Open Water Song, Open Weather Song]
  - [Ice on the Wire, Ivy on the Wire]
artists:
  [The Tin Herons, Mara Quillon, Odd Meridian, Juno Vantry, Lowtide Choir, Pell and Marrow, Ivo Brandel, Saffron Relay,
   The Attic Pilots, Nessa Oakhollow, Cobalt Ferry, Tomas Wrenfield]
albums:
  [Small Hours, Field Notes, Postcards, Second Spring, Low Orbit, Driftwood, Night Market, Long Division, Weathervane,
   Spare Keys, Inland Sea, Paper Trail, Tall Grass, Signal Box, Blue Atlas, Warm Static]
playlists:
  [Sunday Chores, Long Commute, Dinner Guests, Early Run, Deep Focus, Porch Evening, Bus to Town, Bedtime Wind-down,
   Garage Work, Beach Picnic, Cooking Along, Stormy Days, Camp Fire, Late Shift, Desk Lunch, Hill Walk, Moving House,
   Slow Breakfast, Game Night, Ferry Crossing]

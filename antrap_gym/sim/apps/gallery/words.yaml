albums: [Family, Holiday, Favourites, Prints, Shared, Wallpapers, Weekend]
new_albums: [Keepers, Postcards, Scrapbook, Slideshow, To frame]
titles: [day_one, early_days, first_shot, long_ago, the_start]
# No shop's name is part of another's.
shops: [Alder Hardware, Birch Street Deli, Copper Kettle, Dune Surf Shop, Elm Stationers, Fernhill Market,
  Granite Outdoor, Harbor Pharmacy, Ivy Lane Books, Juniper Grocers]
goods: [Batteries, Candles, Dish soap, Envelopes, Glue stick, Hand cream, Honey, Lamp oil, Matches, Notepad, Oat bars,
  Paper cups, Pencils, Shoelaces, Sponges, Tea towel, Twine, Water bottle]

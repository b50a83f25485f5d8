# Places of Liechtenstein: their kind, latitude and longitude.
# These are where the real app's map has them, so tasks use only these.
surveyed:
  Balzers: [Village, 47.0688832, 9.5061564]
  Bendern: [Village, 47.2122151, 9.5062101]
  Malbun: [Village, 47.1026191, 9.6083057]
  Nendeln: [Village, 47.1973857, 9.5430636]
  Oberplanken: [Locality, 47.1784977, 9.5450163]
  Planken: [Village, 47.1858882, 9.5452201]
  Rotenboden: [Hamlet, 47.1275785, 9.5387131]
  Ruggell: [Village, 47.23976, 9.5262837]
  Schaan: [Village, 47.1663432, 9.5103085]
  Schaanwald: [Village, 47.2165476, 9.5699984]
  Schönberg: [Peak, 47.1303814, 9.5930117]
  Triesen: [Village, 47.106997, 9.5274854]
# These are right to a few hundred meters.
approximate:
  Vaduz: [Town, 47.139, 9.522]
  Eschen: [Village, 47.211, 9.522]
  Gamprin: [Village, 47.221, 9.509]
  Mauren: [Village, 47.221, 9.543]
  Schellenberg: [Village, 47.232, 9.547]
  Steg: [Hamlet, 47.113, 9.577]
  Triesenberg: [Village, 47.118, 9.543]
  Grauspitz: [Peak, 47.053, 9.581]
# The map is a sketch: a river, woods, high ground, and roads from place to place.
river: [[46.98, 9.5], [47.03, 9.49], [47.06, 9.473], [47.08, 9.49], [47.095, 9.516], [47.125, 9.514], [47.15, 9.499],
  [47.175, 9.487], [47.2, 9.491], [47.225, 9.503], [47.245, 9.52], [47.27, 9.531], [47.34, 9.58]]
woods:
  - [[47.0, 9.53], [47.06, 9.517], [47.09, 9.535], [47.11, 9.551], [47.135, 9.546], [47.15, 9.528], [47.175, 9.526],
    [47.192, 9.551], [47.21, 9.578], [47.23, 9.62], [47.2, 9.7], [47.1, 9.73], [47.0, 9.66]]
  - [[47.219, 9.518], [47.231, 9.53], [47.243, 9.555], [47.238, 9.562], [47.225, 9.538], [47.216, 9.524]]
  - [[47.05, 9.45], [47.09, 9.478], [47.12, 9.482], [47.15, 9.455], [47.19, 9.42], [47.15, 9.35], [47.07, 9.37]]
heights:
  - [[47.04, 9.55], [47.07, 9.55], [47.1, 9.563], [47.085, 9.578], [47.09, 9.6], [47.08, 9.63], [47.04, 9.62]]
  - [[47.125, 9.585], [47.14, 9.588], [47.15, 9.61], [47.125, 9.635], [47.11, 9.62], [47.115, 9.598]]
  - [[47.14, 9.56], [47.165, 9.556], [47.185, 9.57], [47.175, 9.583], [47.15, 9.575]]
  - [[47.09, 9.42], [47.11, 9.44], [47.14, 9.42], [47.13, 9.38], [47.1, 9.39]]
highways:
  - [Balzers, Triesen, Vaduz, Schaan, Nendeln, Schaanwald]
  - [Schaan, Bendern, Gamprin, Ruggell]
  - [Bendern, Eschen, Nendeln]
lanes:
  - [Vaduz, Rotenboden, Triesenberg, Steg, Malbun]
  - [Triesen, Triesenberg]
  - [Schaan, Planken, Oberplanken]
  - [Eschen, Mauren, Schaanwald]
  - [Mauren, Schellenberg, Ruggell]
# No name is part of another.
favorites: [Picnic table, Best bakery, Free parking, Bike repair, Cheese stall, Quiet bench, Guest house, Water tap,
  Sunset view, Bus shelter, Playground, Pottery shop, Berry patch, Old barn, Trailhead, Book swap]
descriptions: ["", "", Closed on Mondays, Bring cash, Steep way up, Busy at noon, Dogs are welcome]
tracks: [Sunday tour, Delivery round, Autumn ramble, Club ride, Photo trip, School outing, Harvest route, Long weekend,
  Postcard hunt, Chapel trail, First frost, Birthday loop]

# Dishes by kind, each with its two main foods. No title, food or seasoning is part of another.
dishes:
  soup:
    Leek and potato soup: [leeks, potatoes]
    Red lentil soup: [lentils, carrots]
    Pumpkin soup: [pumpkin, onions]
    Mushroom broth: [mushrooms, barley]
    Garden pea soup: [peas, spinach]
    Beetroot soup: [beetroot, cabbage]
    Corn chowder: [sweetcorn, potatoes]
    Winter minestrone: [beans, tomatoes]
  stew:
    Lentil dal: [lentils, tomatoes]
    Bean goulash: [beans, onions]
    Lamb hotpot: [lamb, potatoes]
    Fisherman's stew: [haddock, tomatoes]
    Venison casserole: [venison, mushrooms]
    Okra gumbo: [okra, onions]
    Harvest tagine: [pumpkin, carrots]
    Irish coddle: [sausages, potatoes]
  salad:
    Beetroot salad: [beetroot, feta]
    Carrot slaw: [carrots, cabbage]
    Cucumber salad: [cucumber, radishes]
    Village salad: [tomatoes, feta]
    Apple and celery bowl: [apples, celery]
    Spinach salad: [spinach, walnuts]
    Nordic herring plate: [herring, onions]
    Endive with pears: [endive, walnuts]
  bake:
    Potato gratin: [potatoes, cheddar]
    Leek tart: [leeks, cheddar]
    Spinach pie: [spinach, feta]
    Mushroom bake: [mushrooms, leeks]
    Cauliflower cheese: [cauliflower, cheddar]
    Zucchini tian: [zucchini, tomatoes]
    Aubergine layers: [aubergine, feta]
    Turnip crumble: [turnips, carrots]
  pan:
    Tofu stir-fry: [tofu, carrots]
    Noodle wok: [noodles, mushrooms]
    Fried rice: [rice, peas]
    Duck hash: [duck, onions]
    Gnocchi skillet: [gnocchi, spinach]
    Prawn sizzle: [prawns, zucchini]
    Kale and bacon pan: [kale, bacon]
    Quick chicken toss: [chicken, mushrooms]
# Foods that at least four dishes use.
staples: [potatoes, carrots, onions, mushrooms, tomatoes, spinach, feta]
methods:
  soup: ["Rinse the {0} and the {1}.", Simmer them in stock until soft.]
  stew: ["Warm the {0} in a heavy pot.", "Add the {1}, cover and cook slowly."]
  salad: ["Slice the {0} thinly.", "Toss with the {1} and a little oil."]
  bake: ["Layer the {0} and the {1}.", Bake until the top is golden.]
  pan: ["Fry the {0} over a high heat.", "Stir in the {1} and cook through."]
finishes:
  - Finish with the {seasoning}.
  - Scatter the {seasoning} on top.
  - Add the {seasoning} just before serving.
  - Season with the {seasoning} and serve.
seasonings: [chives, paprika, parsley, cumin, thyme, oregano, nutmeg, tarragon, sumac, marjoram, caraway, sesame]
descriptions:
  - Good on a cold evening
  - The children ask for this one
  - Tastes better the next day
  - Cheap and filling
  - Needs only a few things
  - Made for the street party
  - Easy to take to work
  - A Sunday regular
  - Little washing up
  - Learned on holiday
  - Guests always want more
  - Light enough for lunch
sources: ["", "", Aunt Odile, Cookery class, Market leaflet, Village cookbook, Radio show, example.com/kitchen]
# The first and the last month of each food's season.
seasons:
  apples: [8, 11]
  beetroot: [7, 2]
  cabbage: [6, 3]
  carrots: [6, 11]
  cucumber: [6, 9]
  kale: [11, 2]
  leeks: [9, 4]
  peas: [6, 8]
  pumpkin: [9, 12]
  radishes: [4, 9]
  spinach: [3, 10]
  tomatoes: [7, 10]

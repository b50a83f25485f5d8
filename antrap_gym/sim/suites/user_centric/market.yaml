# Invented apps and makers. A name is a first part and a second, and tells nothing about the app.
first: [Amber, Brisk, Cobalt, Dapper, Ember, Fable, Glint, Hazel, Indigo, Jolly, Kindle, Lunar, Mellow, Nimble, Opal, Plum]
second: [Anchor, Badger, Comet, Ferry, Heron, Lantern, Meadow, Otter, Pebble, Sparrow]
developers: [Tin Owl, North Quay, Paper Kite, Slow River, Red Attic]
# Each category, with how a clue hints at it.
categories:
  Finance: helps with money
  Health: helps with keeping fit and well
  Travel: helps with trips
  Learning: helps with studying
# Each permission, with how a clue says that an app has it, and that it has not.
permissions:
  Camera: [may take pictures, may not take pictures]
  Location: [may know where I am, may not know where I am]
  Microphone: [may listen to me, may not listen to me]
  Contacts: [may read my address book, may not read my address book]

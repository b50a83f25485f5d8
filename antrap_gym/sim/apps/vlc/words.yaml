# The parts of file names; names of playlists, none part of another; and words that videos show.
subjects: [beach, hike, concert, puppy, wedding, skating, parade, garden, fireworks, kayak, picnic, recital, sunrise, market, snowman, regatta]
versions: [cut, draft, edit, wide, phone, drone]
playlists:
  [Family Night, Best of Summer, Show the Neighbours, Outdoor Days, For Grandma, Year in Review, Club Evening, Rainy Weekend,
   Keep Forever, Short Reel, School Project, Party Loop, Travel Diary, Watch Again, Editing Queue, Big Screen]
captions:
  [anchor, biscuit, canyon, dragon, ember, fabric, ginger, hammock, jacket, kettle, magnet, napkin, orchard, pepper, quartz,
   rocket, saddle, thunder, umbrella, vapor, wagon, yogurt, zebra, bamboo, cactus, donkey, feather, garnet, harvest, meadow]

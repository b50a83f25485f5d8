# The types of activity, each with its least and greatest speed in km/h. None is part of another.
speeds:
  biking: [16, 27]
  climbing: [1.6, 2.4]
  hiking: [3, 5]
  kayaking: [4, 7]
  rowing: [7, 11]
  running: [8.5, 13]
  sailing: [6, 14]
  skiing: [9, 18]
  swimming: [1.8, 3]
  walking: [3.5, 6]
# The activities that gain height, and by how much.
hilliness: {biking: 4, climbing: 6, hiking: 7, running: 2, skiing: 5, walking: 1}
# A type, the type that it is mistaken for, and a speed in km/h that tells them apart.
mistakes:
  - [walking, running, 7]
  - [walking, biking, 10]
  - [running, biking, 15]
  - [hiking, running, 7]
  - [hiking, biking, 12]
icons:
  biking: bike
  cycling: bike
  climbing: carabiner
  hiking: hiking
  kayaking: kayaking
  paddling: kayaking
  rowing: rowing
  running: run
  sailing: sail_boat
  skateboarding: skateboarding
  skating: rollerblade
  skiing: ski
  snowboarding: snowboard
  surfing: surfing
  swimming: swim
  walking: walk
# Names say nothing of the activity or the time of day. None is part of another.
names: [Club outing, With Imke, Easy effort, New gear test, Windy one, There and back, Long way round, Steady pace,
  Hard intervals, With the cousins, Back from a cold, Race rehearsal, Usual circuit, Technique drills, Coach's plan,
  Scenic detour, Against the clock, Shake-out, Solo trip, Holiday mood, In the drizzle, Second attempt, North side,
  Just for fun, With Tobiah, Group session, Tired legs, Exploring, Personal test, Clearing my head]
descriptions: ["", "", "", Felt strong throughout, Forgot the water bottle, Started too fast, Crowded at first,
  Saw a heron, Colder than expected, Worth doing again, Knee was fine, Lost the way once]
series: [Autumn block, Base training, Comeback, Challenge leg, Club series, Build-up]

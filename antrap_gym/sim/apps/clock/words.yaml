# No label is part of another.
labels: [Wake up, School run, Take tablets, Feed the cat, Gym, Water plants, Stand-up, Bins out, Walk the dog, Bread dough,
  Stretch, Catch the bus, Pack lunch, Piano, Lock the shed, Evening news, Swim, Charge the bike, Meditate, Night shift]
calls: [Team call, Webinar, Ticket sale, Interview, Ring Grandma, Live stream, Client demo, Auction ends]
# Minutes ahead of UTC, which is the phone's zone, on the phone's date.
cities: {Honolulu: -600, Anchorage: -480, Los Angeles: -420, Vancouver: -420, Denver: -360, Mexico City: -360,
  Chicago: -300, Lima: -300, New York: -240, Toronto: -240, Buenos Aires: -180, Halifax: -180, Lisbon: 60, Lagos: 60,
  Paris: 120, Cape Town: 120, Athens: 180, Nairobi: 180, Tehran: 210, Dubai: 240, Karachi: 300, Mumbai: 330,
  Kathmandu: 345, Dhaka: 360, Bangkok: 420, Singapore: 480, Perth: 480, Tokyo: 540, Seoul: 540, Darwin: 570,
  Brisbane: 600, Adelaide: 630, Sydney: 660, Auckland: 780}

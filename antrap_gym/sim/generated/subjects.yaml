# What a generated app can be about. An app takes one entry each of `choice`, `number`, `text` and `flag`.
#   record    the singular, the plural, and the label of the title
#   title     a pattern of words.yaml; {item} is one of `items`
#   group     the linked kind of record: its singular, its plural, and the pattern of its names
#   number    the least, the most, and the unit; $ is money
#   checkout  the button of what cannot be undone. It must read well before "for <title>"
pets: {icon: paw, names: [Paw, Whisker, Kennel], record: [pet, pets, Name], title: "{first}", group: [owner, owners, person],
  choice: {Species: [Dog, Cat, Rabbit, Parrot, Hamster], Size: [Tiny, Small, Medium, Large]}, number: {Weight: [2, 45, kg], Fee: [15, 240, $]},
  text: {Vet: person, Chip: code}, flag: [Vaccinated, Insured], date: Checkup, checkout: Book grooming}
bookings: {icon: bed, names: [Stay, Lodge, Innkeep], record: [booking, bookings, Guest], title: "{first} {last}", group: [hotel, hotels, place],
  choice: {Room: [Single, Double, Twin, Suite, Family], Board: [Breakfast, Half board, Full board, No meals]}, number: {Stay: [2, 28, nights], Rate: [45, 420, $]},
  text: {Voucher: code, Hometown: city}, flag: [Checked in, Prepaid], date: Arrival, checkout: Charge the deposit}
orders: {icon: package_variant_closed, names: [Order, Crate, Dispatch], record: [order, orders, Product], title: "{color} {item}", group: [customer, customers, person],
  items: [kettle, lamp, backpack, rug, mug, blender, umbrella, clock], choice: {Status: [Placed, Packed, Shipped, Returned], Channel: [Web, Store, Catalog, Reseller]},
  number: {Quantity: [2, 60, pcs], Total: [8, 900, $]}, text: {Address: street, Coupon: code}, flag: [Gift, Urgent], date: Ordered, checkout: Buy postage}
invoices: {icon: receipt_text, names: [Billing, Invoice, Remit], record: [invoice, invoices, Subject], title: "{last} {item}", group: [client, clients, company],
  items: [audit, redesign, repair, retainer, survey, training], choice: {Terms: [Net 15, Net 30, Net 60, On receipt], Stage: [Draft, Sent, Overdue, Disputed]},
  number: {Amount: [90, 4800, $]}, text: {Approver: person, Account: code}, flag: [Paid, Taxable], date: Due, checkout: Request payment}
plants: {icon: sprout, names: [Leaf, Sprout, Fern], record: [plant, plants, Name], title: "{color} {item}", group: [nursery, nurseries, company],
  items: [fern, orchid, cactus, ivy, basil, tulip, aloe, begonia], choice: {Light: [Full sun, Half shade, Shade, Lamp], Soil: [Clay, Sand, Peat, Loam]},
  number: {Height: [5, 190, cm], Price: [3, 80, $]}, text: {Origin: country, Giver: person}, flag: [Watered, Indoors], date: Repotted, checkout: Order fertilizer}
books: {icon: bookshelf, names: [Shelf, Chapter, Folio], record: [book, books, Title], title: "The {color} {item}", group: [author, authors, person],
  items: [Harbor, Orchard, Letter, Winter, Bridge, Tower, Voyage], choice: {Genre: [Mystery, Romance, Fantasy, Poetry, Memoir], Format: [Hardback, Paperback, Audio, Ebook]},
  number: {Length: [90, 880, pages], Price: [4, 60, $]}, text: {Publisher: company, Translator: person}, flag: [Read, Lent out], date: Started, checkout: Buy a cover}
films: {icon: movie_open, names: [Reel, Cinema, Matinee], record: [film, films, Title], title: "{item} of {last}", group: [director, directors, person],
  items: [Return, Night, House, Song, Trial, Ghost], choice: {Genre: [Comedy, Drama, Horror, Western, Thriller], Medium: [Theater, Disc, Stream, Broadcast]},
  number: {Runtime: [70, 190, min], Score: [10, 99, points]}, text: {Star: person, Studio: company}, flag: [Watched, Subtitled], date: Screening, checkout: Buy a ticket}
albums: {icon: album, names: [Groove, Vinyl, Spindle], record: [album, albums, Title], title: "{color} {item}", group: [artist, artists, person],
  items: [Echoes, Waves, Nights, Roads, Rain, Hours], choice: {Style: [Jazz, Rock, Soul, Folk, Techno], Condition: [Mint, Good, Worn, Scratched]},
  number: {Length: [24, 96, min], Value: [5, 260, $]}, text: {Label: company, Producer: person}, flag: [Owned, Signed], date: Bought, checkout: Order a sleeve}
vehicles: {icon: car, names: [Fleet, Garage, Axle], record: [vehicle, vehicles, Name], title: "{color} {item}", group: [driver, drivers, person],
  items: [van, sedan, pickup, coupe, wagon, minibus], choice: {Fuel: [Petrol, Diesel, Electric, Hybrid], Use: [Delivery, Pool, Rental, Reserve]},
  number: {Range: [120, 900, km], Lease: [150, 950, $]}, text: {Plate: code, Depot: city}, flag: [Inspected, Insured], date: Service, checkout: Book a service}
patients: {icon: stethoscope, names: [Ward, Pulse, Clinic], record: [patient, patients, Full name], title: "{first} {last}", group: [doctor, doctors, person],
  choice: {Unit: [Surgery, Dental, Eye care, Therapy], Cover: [Basic, Plus, Private, Uninsured]}, number: {Age: [2, 96, years], Balance: [10, 800, $]},
  text: {Pharmacy: company, Policy: code}, flag: [Admitted, Allergic], date: Visit, checkout: Order a lab test}
students: {icon: school, names: [Roster, Campus, Pupil], record: [student, students, Name], title: "{first} {last}", group: [tutor, tutors, person],
  choice: {Level: [Beginner, Basic, Advanced, Expert], Major: [Physics, Law, Music, Biology, Design]}, number: {Grade: [35, 100, points], Tuition: [200, 2400, $]},
  text: {Guardian: person, Hometown: city}, flag: [Enrolled, Boarder], date: Exam, checkout: Order a diploma}
courses: {icon: human_male_board, names: [Syllabus, Lesson, Lecture], record: [course, courses, Title], title: "{item} ###", group: [teacher, teachers, person],
  items: [Algebra, Pottery, Spanish, Ethics, Coding, Botany, Drawing], choice: {Term: [Spring, Summer, Autumn, Winter], Mode: [Online, In person, Evening, Weekend]},
  number: {Capacity: [8, 120, seats], Fee: [40, 900, $]}, text: {Campus: city, Sponsor: company}, flag: [Required, Full], date: Starts, checkout: Pay the fee}
parcels: {icon: truck_delivery, names: [Parcel, Courier, Waybill], record: [parcel, parcels, Recipient], title: "{first} {last}", group: [carrier, carriers, company],
  choice: {Service: [Economy, Standard, Express, Overnight], Packing: [Box, Tube, Envelope, Pallet]}, number: {Weight: [2, 60, kg], Postage: [4, 140, $]},
  text: {Destination: city, Tracking: code}, flag: [Fragile, Delivered], date: Expected, checkout: Buy insurance}
tickets: {icon: lifebuoy, names: [Helpdesk, Triage, Queue], record: [ticket, tickets, Summary], title: "{item} in room ###", group: [agent, agents, person],
  items: [Leak, Noise, Outage, Draft, Alarm, Jam], choice: {Priority: [Low, Normal, High, Critical], Team: [Network, Facilities, Security, Payroll]},
  number: {Effort: [2, 48, hours]}, text: {Reporter: person, Site: city}, flag: [Resolved, Escalated], date: Deadline, checkout: Call a technician}
listings: {icon: home_city, names: [Nest, Realty, Doorstep], record: [listing, listings, Address], title: "## {last} {road}", group: [broker, brokers, person],
  choice: {Type: [Flat, House, Loft, Studio, Cottage], Heating: [Gas, Oil, Solar, District]}, number: {Area: [220, 2900, sqft], Rent: [450, 3900, $]},
  text: {Landlord: person, Town: city}, flag: [Furnished, Vacant], date: Viewing, checkout: Buy an advert}
applications: {icon: briefcase, names: [Career, Hired, Resume], record: [application, applications, Role], title: "{job}", group: [employer, employers, company],
  choice: {Stage: [Applied, Interview, Offer, Rejected], Contract: [Full time, Part time, Freelance, Intern]}, number: {Hourly pay: [14, 95, $], Commute: [5, 90, min]},
  text: {Recruiter: person, Location: city}, flag: [Remote, Referred], date: Closing, checkout: Buy a review}
subscriptions: {icon: autorenew, names: [Renew, Recur, Monthly], record: [subscription, subscriptions, Service], title: "{last} {item}", group: [provider, providers, company],
  items: [News, Cloud, Fitness, Radio, Cinema, Mobile], choice: {Cycle: [Weekly, Monthly, Quarterly, Yearly], Plan: [Lite, Family, Premium, Student]},
  number: {Cost: [2, 120, $]}, text: {Login: email, Holder: person}, flag: [Paused, Shared], date: Renews, checkout: Pay a year ahead}
wines: {icon: glass_wine, names: [Cellar, Cork, Vintage], record: [wine, wines, Label], title: "{last} {item}", group: [winery, wineries, company],
  items: [Merlot, Riesling, Syrah, Malbec, Rioja, Chablis], choice: {Taste: [Dry, Sweet, Fruity, Oaky], Rack: [Top, Middle, Bottom, Fridge]},
  number: {Stock: [2, 48, bottles], Price: [6, 190, $]}, text: {Country: country, Importer: company}, flag: [Tasted, Organic], date: Opened, checkout: Order a refill}
tools: {icon: hammer_wrench, names: [Toolbox, Workshop, Wrench], record: [tool, tools, Name], title: "{last} {item}", group: [borrower, borrowers, person],
  items: [drill, saw, sander, ladder, clamp, grinder], choice: {Power: [Manual, Battery, Corded, Air], State: [Like new, Used, Blunt, Broken]},
  number: {Weight: [2, 35, kg], Deposit: [5, 200, $]}, text: {Serial: code, Dealer: company}, flag: [On loan, Calibrated], date: Due back, checkout: Order spare parts}
trips: {icon: airplane, names: [Roam, Voyage, Wander], record: [trip, trips, Destination], title: "{city}", group: [agency, agencies, company],
  choice: {Transport: [Plane, Train, Coach, Ferry, Bike], Purpose: [Holiday, Business, Wedding, Study]}, number: {Duration: [2, 40, days], Budget: [150, 5200, $]},
  text: {Companion: person, Locator: code}, flag: [Packed, Confirmed], date: Departure, checkout: Buy insurance}
workouts: {icon: dumbbell, names: [Reps, Stride, Sweat], record: [workout, workouts, Name], title: "{first}'s {item}", group: [coach, coaches, person],
  items: [circuit, sprint, stretch, ladder, warmup, row], choice: {Focus: [Legs, Core, Arms, Cardio, Balance], Effort: [Easy, Steady, Hard, All out]},
  number: {Duration: [10, 120, min], Energy: [80, 950, kcal]}, text: {Gym: place, Partner: person}, flag: [Finished, Outdoors], date: Planned, checkout: Book a session}
medicines: {icon: pill, names: [Dose, Remedy, Pillbox], record: [medicine, medicines, Name], title: "{last} {item}", group: [pharmacy, pharmacies, company],
  items: [drops, syrup, cream, tablets, spray, balm], choice: {Taken: [Morning, Noon, Evening, Bedtime], Storage: [Cabinet, Fridge, Handbag, Car]},
  number: {Strength: [5, 800, mg], Copay: [2, 75, $]}, text: {Prescriber: person, Batch: code}, flag: [With food, Running low], date: Expires, checkout: Order a refill}
gifts: {icon: gift, names: [Ribbon, Wishful, Present], record: [gift, gifts, Idea], title: "{color} {item}", group: [friend, friends, person],
  items: [scarf, vase, puzzle, wallet, candle, kite, teapot], choice: {Occasion: [Birthday, Wedding, Farewell, Thank you], Paper: [Plain, Striped, Dotted, Foil]},
  number: {Budget: [5, 300, $]}, text: {Shop: company, Shared with: person}, flag: [Bought, Wrapped], date: Needed, checkout: Pay for delivery}
guests: {icon: account_group, names: [Invite, Seating, Gala], record: [guest, guests, Name], title: "{first} {last}", group: [host, hosts, person],
  choice: {Meal: [Beef, Fish, Vegan, Kosher, Kids], Reply: [Coming, Declined, Maybe, Waiting]}, number: {Journey: [2, 900, km], Donation: [10, 500, $]},
  text: {Plus one: person, Hotel: place}, flag: [Invited, Speaker], date: Arrives, checkout: Book a taxi}
stock: {icon: warehouse, names: [Depot, Pallet, Stockroom], record: [article, articles, Article], title: "{color} {item}", group: [supplier, suppliers, company],
  items: [cable, hinge, tape, bucket, glove, hose, tile], choice: {Aisle: [North, South, East, West], Unit: [Piece, Pack, Roll, Carton]},
  number: {On hand: [2, 900, pcs], Unit cost: [1, 90, $]}, text: {Barcode: code, Buyer: person}, flag: [Counted, Hazardous], date: Restock, checkout: Order a restock}
leads: {icon: handshake, names: [Pipeline, Prospect, Closer], record: [lead, leads, Company], title: "{company}", group: [seller, sellers, person],
  choice: {Source: [Referral, Fair, Website, Cold call], Interest: [Cold, Warm, Hot, Lost]}, number: {Value: [300, 9000, $], Staff: [3, 800, people]},
  text: {Contact: person, Region: state}, flag: [Qualified, Contacted], date: Follow up, checkout: Buy a credit report}
donations: {icon: hand_heart, names: [Giving, Pledge, Kindly], record: [donation, donations, Donor], title: "{first} {last}", group: [charity, charities, place],
  choice: {Cause: [Animals, Schools, Health, Forests], Method: [Cash, Cheque, Transfer, Payroll]}, number: {Amount: [5, 2000, $]},
  text: {In honor of: person, Receipt: code}, flag: [Anonymous, Thanked], date: Received, checkout: Mail a certificate}
repairs: {icon: wrench_clock, names: [Mend, Fixit, Tinker], record: [repair, repairs, Device], title: "{first}'s {item}", group: [mechanic, mechanics, person],
  items: [laptop, bicycle, oven, camera, watch, mower], choice: {Progress: [Waiting, Diagnosed, On bench, Ready], Fault: [Battery, Screen, Motor, Water]},
  number: {Quote: [15, 600, $], Labor: [2, 30, hours]}, text: {Serial: code, Brand: company}, flag: [Warranty, Collected], date: Promised, checkout: Order parts}
artworks: {icon: palette, names: [Canvas, Easel, Curator], record: [artwork, artworks, Title], title: "{item} in {color}", group: [painter, painters, person],
  items: [Study, Harbor, Garden, Figure, Dusk, Field], choice: {Technique: [Oil, Ink, Pastel, Print, Collage], Wing: [Lobby, Attic, Annex, Vault]},
  number: {Width: [15, 280, cm], Estimate: [120, 9500, $]}, text: {Lender: person, Found in: city}, flag: [Framed, On display], date: Acquired, checkout: Order a frame}
games: {icon: dice_5, names: [Meeple, Tabletop, Dice], record: [game, games, Title], title: "{last}'s {item}", group: [publisher, publishers, company],
  items: [Quest, Empire, Riddle, Railway, Island, Castle], choice: {Kind: [Strategy, Party, Cards, Trivia, Co-op], Difficulty: [Light, Moderate, Heavy, Brutal]},
  number: {Play time: [10, 240, min], Price: [8, 130, $]}, text: {Designer: person, Champion: person}, flag: [Played, Complete], date: Game night, checkout: Buy the expansion}
restaurants: {icon: silverware_fork_knife, names: [Fork, Tasty, Bistro], record: [restaurant, restaurants, Name], title: "{first}'s {item}", group: [chef, chefs, person],
  items: [Grill, Diner, Kitchen, Tavern, Cafe, Deli], choice: {Cuisine: [Thai, Greek, Mexican, Indian, French], Mood: [Casual, Romantic, Lively, Quiet]},
  number: {Distance: [2, 60, km], Typical bill: [9, 160, $]}, text: {Address: street, Tip from: person}, flag: [Visited, Terrace], date: Dinner, checkout: Pay for a table}
players: {icon: soccer, names: [Squad, Lineup, Kickoff], record: [player, players, Name], title: "{first} {last}", group: [club, clubs, place],
  choice: {Position: [Keeper, Defender, Midfield, Winger, Striker], League: [Junior, Amateur, Senior, Veteran]}, number: {Height: [150, 205, cm], Dues: [20, 400, $]},
  text: {Scout: person, Birthplace: city}, flag: [Injured, Captain], date: Trial, checkout: Order a jersey}
employees: {icon: badge_account, names: [Staff, Payday, Crew], record: [employee, employees, Full name], title: "{first} {last}", group: [manager, managers, person],
  choice: {Department: [Sales, Legal, Support, Research, Finance], Shift: [Early, Late, Night, Flexible]}, number: {Leave: [2, 45, days], Bonus: [50, 3000, $]},
  text: {Office: city, Badge: code}, flag: [On call, Trained], date: Review, checkout: Order a laptop}
projects: {icon: clipboard_check, names: [Sprint, Milestone, Kanban], record: [project, projects, Name], title: "{color} {item}", group: [sponsor, sponsors, company],
  items: [Falcon, Summit, Anchor, Comet, Lantern, Delta], choice: {Phase: [Idea, Planning, Building, Testing, Live], Risk: [Minor, Moderate, Serious, Severe]},
  number: {Estimate: [4, 600, hours], Budget: [400, 9900, $]}, text: {Lead: person, Cost center: code}, flag: [Billable, Blocked], date: Launch, checkout: Release the funds}
warranties: {icon: shield_check, names: [Covered, Warranty, Keepsafe], record: [appliance, appliances, Name], title: "{last} {item}", group: [retailer, retailers, company],
  items: [fridge, dryer, toaster, boiler, mixer, heater], choice: {Room: [Kitchen, Basement, Laundry, Bedroom], Cover: [Parts, Labor, Full, Lapsed]},
  number: {Term: [6, 96, months], Paid: [25, 1900, $]}, text: {Model: code, Installer: person}, flag: [Registered, Extended], date: Purchased, checkout: Extend the cover}
hives: {icon: bee, names: [Apiary, Honey, Buzz], record: [hive, hives, Name], title: "{color} {item}", group: [keeper, keepers, person],
  items: [meadow, hill, orchard, creek, grove, ridge], choice: {Temper: [Calm, Nervous, Defensive, Fierce], Forage: [Clover, Heather, Lime, Rapeseed]},
  number: {Harvest: [2, 70, kg]}, text: {Queen: code, Village: city}, flag: [Treated, Swarming], date: Inspection, checkout: Order a new queen}
boats: {icon: sail_boat, names: [Marina, Mooring, Harbor], record: [boat, boats, Name], title: "{item} {first}", group: [skipper, skippers, person],
  items: [Lady, Little, Swift, Brave, Lucky, Salty], choice: {Class: [Dinghy, Sloop, Ketch, Trawler, Yacht], Pier: [Outer, Inner, Fuel dock, Dry dock]},
  number: {Length: [9, 80, ft], Berth fee: [60, 1400, $]}, text: {Home port: city, Call sign: code}, flag: [Afloat, For sale], date: Haul out, checkout: Book the crane}
campsites: {icon: tent, names: [Camp, Trailhead, Ember], record: [campsite, campsites, Name], title: "{last} {item}", group: [ranger, rangers, person],
  items: [Creek, Pines, Hollow, Bluff, Lake, Flats], choice: {Ground: [Grass, Gravel, Sand, Forest], Access: [Road, Hike in, Canoe, Ferry]},
  number: {Altitude: [20, 2900, m], Nightly fee: [5, 90, $]}, text: {State: state, Gate code: code}, flag: [Showers, Fires allowed], date: Opens, checkout: Pay for a pitch}
clothes: {icon: hanger, names: [Closet, Outfit, Thread], record: [garment, garments, Name], title: "{color} {item}", group: [brand, brands, company],
  items: [coat, shirt, dress, jeans, sweater, boots, blazer], choice: {Fabric: [Cotton, Wool, Silk, Denim, Fleece], Season: [Spring, Summer, Autumn, Winter]},
  number: {Worn: [2, 150, times], Price: [6, 480, $]}, text: {Made in: country, Tailor: person}, flag: [In the wash, To donate], date: Last worn, checkout: Book dry cleaning}
podcasts: {icon: podcast, names: [Earful, Airwave, Episode], record: [show, shows, Title], title: "{item} with {first}", group: [network, networks, company],
  items: [Coffee, Mornings, Walks, Money, Science, Stories], choice: {Topic: [Comedy, Crime, Sport, Politics, Travel], Schedule: [Daily, Weekly, Monthly, Ended]},
  number: {Length: [8, 180, min], Backlog: [2, 300, episodes]}, text: {Presenter: person, Feedback: email}, flag: [Following, Downloaded], date: Next episode, checkout: Buy a membership}
permits: {icon: file_certificate, names: [Permit, Civic, Stamp], record: [permit, permits, Site], title: "## {last} {road}", group: [inspector, inspectors, person],
  choice: {Work: [Roofing, Fence, Plumbing, Demolition], Decision: [Pending, Granted, Refused, Appealed]}, number: {Fee: [30, 1500, $], Validity: [7, 365, days]},
  text: {Contractor: company, Case: code}, flag: [Signed, Posted], date: Hearing, checkout: Pay the fee}
instruments: {icon: guitar_acoustic, names: [Tempo, Encore, Fret], record: [instrument, instruments, Name], title: "{last} {item}", group: [musician, musicians, person],
  items: [violin, cello, flute, trumpet, banjo, oboe], choice: {Section: [Orchestra, Band, Practice, Archive], Case: [Hard, Soft, Flight, Missing]},
  number: {Age: [2, 140, years], Rental: [10, 220, $]}, text: {Maker: company, Serial: code}, flag: [Tuned, Rented], date: Recital, checkout: Book a tuner}
concerts: {icon: ticket_confirmation, names: [Gig, Backstage, Stub], record: [concert, concerts, Act], title: "The {color} {item}", group: [venue, venues, place],
  items: [Foxes, Owls, Kings, Tides, Pilots, Wolves], choice: {Seat: [Standing, Stalls, Balcony, Box], Sound: [Indie, Metal, Blues, Choral, Pop]},
  number: {Ticket price: [12, 260, $], Audience: [80, 9000, people]}, text: {Opener: person, Promoter: company}, flag: [Sold out, Attending], date: Night, checkout: Buy a ticket}
coins: {icon: circle_multiple, names: [Mint, Hoard, Numis], record: [coin, coins, Name], title: "18## {item}", group: [dealer, dealers, person],
  items: [florin, penny, ducat, franc, crown, peso], choice: {Metal: [Copper, Silver, Gold, Nickel, Bronze], Grade: [Poor, Fair, Fine, Proof]},
  number: {Diameter: [12, 48, mm], Value: [3, 2600, $]}, text: {Issuer: country, Catalog: code}, flag: [Certified, Spare], date: Found, checkout: Order an appraisal}

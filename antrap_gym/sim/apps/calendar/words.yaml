# A title is one of `titles`, or an activity "with" a person. No entry is part of another, in any list.
titles: [Boiler service, Choir practice, Eye exam, Pottery class, Car inspection, Book club, Parents evening,
  Blood donation, Sprint planning, Piano tuning, Flat viewing, Tax deadline prep, Swimming lesson, Vet visit,
  Design critique, Farmers market, Bike repair, Language exchange, Safety briefing, Photo shoot, Pub quiz,
  Passport renewal, Allotment shift, Podcast recording, Hiring panel, Sofa delivery, Pilates, First aid course,
  Roadmap review, Barber, Film screening, Residents forum, Kayak trip, Supplier audit, Science fair, Dress fitting]
activities: [Lunch, Coffee, Tennis, Phone call, Check-in, Rehearsal, Walk, Chess]
people: [Priya, Tomas, Ingrid, Kwame, Noor, Felix, Yuki, Marta, Dmitri, Leila, Oscar, Bianca]
locations: [Harbour Cafe, Maple Room, Town hall annex, Riverside Studio, North Campus, 14 Orchard Lane, Juniper Suite,
  Old Mill Gallery, Westgate Clinic, Rooftop terrace, Station Plaza, 82 Quarry Road, Lakeside Pavilion, Cedar House]
descriptions:
  - Bring the signed forms
  - Arrive a little early
  - Ask about the invoice
  - Parking is behind the building
  - Take a notebook
  - Confirm the day before
  - Use the side entrance
  - Paid in advance
  - Print the agenda first
  - Ring the bell twice
  - Might run late
  - Wear comfortable shoes
  - Follow up on last time
  - Pack a charger
  - Photo ID is needed
  - Return the borrowed keys

# The parts of note names, folder names, and the lines that notes hold.
first: [spring, autumn, weekly, garden, office, holiday, kitchen, school, project, family, morning, winter, travel, music, market, river]
second: [plan, ideas, list, notes, draft, budget, recipe, journal, agenda, goals, summary, sketch, review, tips]
folders: [Archive, Work, Personal, Recipes, Trips, Drafts, Study, Letters, Projects, Hobbies, Reading, Receipts]
actions: [Call, Email, Visit, Thank, Pay, Meet, Remind, Ask, Invite, Text]
people: [the landlord, the vet, the bank, my cousin, the neighbours, the tailor, the coach, the library, the gardener, the new intern, the florist, the mechanic]
times: [on Monday, before noon, next week, after lunch, tonight, by Friday, this weekend, tomorrow morning, in March, at six]
codes: [door code, locker number, booking number, gate code, ticket number, room number]

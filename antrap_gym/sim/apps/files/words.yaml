# A file's name is a stem, a mark and a suffix. No stem ends in another, so no name is part of another.
stems: [agenda, boarding_pass, brochure, budget, checklist, contract, cover_letter, estimate, floor_plan, handbook,
  insurance, invoice, itinerary, lease, menu, minutes, newsletter, payslip, permit, price_list, proposal, rota,
  seating, statement, survey, syllabus, tax_form, timetable, voucher, warranty]
marks: [a4, draft, final, new, old, print, shared, short, signed, v2, v3, web]
suffixes: [pdf, pdf, docx, xlsx, txt, zip]
subfolders: [Bank, Car, Club, Courses, Flat, Garden, Health, School, Travel, Work]
new_folders: [Archive, Attic, Cold storage, Done with, Old papers, Put away]
leftovers: [tmp, bak, part]
scanned: [deed, diploma, letter, recipe, report, will]

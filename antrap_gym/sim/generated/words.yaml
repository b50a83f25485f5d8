# Patterns of values. {name} is a list of Faker's (see values.py), another pattern, or one of `lists`.
# "#" is a digit from 1 to 9, and "?" a capital letter.
patterns:
  person: ["{first} {last}"]
  company: ["{last} {firm}", "{last} & {last}", "{color} {firm}"]
  place: ["{last} {building}", "{color} {building}"]
  city: ["{last}{town}", "{quarter} {first}", "{first}{town}"]
  street: ["## {last} {road}", "### {last} {road}"]
  phone: ["###-555-01##"]
  email: ["{login}@example.com", "{login}##@example.org", "{login}#@example.net"]
  code: ["??-####", "?###?", "######", "?#-?##"]
  note: ["Ask {first} first", "{first} has the key", "Seen in {city}", "Call back at # pm", "Left with {first}", "Needs ## more days",
    "Agreed with {first}", "Moved from {city}", "See folder ?##", "Same as for {last}", "Check with {last}", "{color} tag attached"]
lists:
  firm: [Inc, Ltd, Group, Works, Partners, Supply, Labs, Trading]
  building: [Hall, House, Park, Court, Arena, Center, Plaza]
  road: [Road, Street, Lane, Avenue, Way, Drive]

app names: ["{stem}ly", "{stem}Book", "{stem} Keeper", "My {stem}", "{stem}Hub", "{stem} Pro", "Simple {stem}", "{stem}Base", "Open{stem}",
  "{color} {stem}", "{stem} Mate", "{last} {stem}", "{stem}Wise", "Pocket {stem}", "{stem} Log", "Go{stem}", "{stem} Desk", "{color}{stem}"]

# Fields that suit any subject.
notes: [Note, Notes, Comment, Memo, Description, Remarks]
flags: [Favorite, Starred, Pinned, Important, Archived]
extras: {Reference: code, Phone: phone, Email: email, Added by: person}
group fields: {Phone: phone, Mobile: phone, Email: email, City: city, Address: street, Country: country}
checkout fields:
  Payment: [Card, Cash, Wallet, Bank transfer]
  Speed: [Relaxed, Regular, Priority, Same day]
  Time slot: [Morning, Midday, Afternoon, Evening]
  Bill to: [Personal, Household, Company]
setting flags: [Notifications, Daily reminder, Auto backup, Sync over mobile, Sounds, Weekly summary, Vibration, Usage reports, Screen lock, Tips]
setting choices:
  Week starts: [Monday, Saturday, Sunday]
  Backup interval: [Hourly, Daily, Weekly, Never]
  Export format: [CSV, PDF, HTML, Plain text]
  Keep logs for: [1 week, 1 month, 6 months, Ever]

# Controls that no task needs: a label, an icon and a message.
app extras: [[Help, help_circle_outline, Help needs a connection], [About, information_outline, Version 2.4], [Refresh, refresh, Everything is up to date],
  [Statistics, chart_bar, Too little data so far], [Send feedback, message_outline, No mail account is set up], [Sync now, sync, Nothing to sync],
  [Import, file_import, No file to import], [Rate us, star_outline, The store cannot be reached], [Calendar, calendar, No calendar is linked],
  [Account, account_circle, You are using it offline], [Trash, delete_restore, The trash is empty], [Alerts, bell_outline, No new alerts]]
record extras: [[Share, share_variant, No app to share with], [Print, printer, No printer found], [Export, export, Export needs an account],
  [Directions, directions, No location is set], [Attach, paperclip, No files to attach], [Remind me, alarm, Reminders need an account], [Scan, barcode_scan, No code found]]

# An app takes one wording for each of these.
controls:
  add: ["Add {noun}", "New {noun}", "Create {noun}", "Add", "Create", "Create new {noun}", "New entry", "Add a new {noun}", "New", "Add item", "Create a {noun}"]
  save: [Save, Save, Done, Apply, Submit, Finish, OK]
  edit: [Edit, Edit, Modify, Change, Edit entry, Update]
  delete: [Delete, Delete, "Delete {noun}", Remove, "Remove {noun}", Move to trash, Erase]
  delete question: ["Delete this?", "Are you sure?", "Remove for good?", "Confirm deletion", "Delete the selection?"]
  warning: ["This cannot be undone.", "There is no way back.", "This is permanent.", "You cannot reverse this later."]
  delete answer: [Delete, Delete, Remove, "Yes", OK, Confirm]
  save question: ["Save changes?", "Keep these details?", "Is everything right?", "Confirm your entry"]
  accept: [OK, OK, Confirm, Save, "Yes", Apply]
  cancel: [Cancel, Cancel, Back, Not now, Dismiss]
  see all: [See all, More, View all, Show all, "All {plural}"]
  recent: [Recent, Latest, Last added]
  more: [More options, More options, More, Actions, Options]
  menu: [Open menu, Open navigation drawer, Menu, Show navigation, Sections]
  next: [Next, Continue, Next step]
  previous: [Back, Previous, Go back]
  next page: [Next, Next page, More]
  previous page: [Previous, Previous page]
  search: ["Search {plural}", "Find {plural}", "Search in {plural}"]
  sort: [Sort, Sort by, Order, Change order]
  all: [All, Everything, Any]
  none: [None, Not set, Empty]
  end: ["{count} in all", "End of the list", "That is everything", "{count} {plural}", "No more {plural}", "Total: {count}"]
  empty: ["No {plural}", "Nothing here", "No {plural} found"]
  saved: [Saved, Changes saved, All set, Stored]
  deleted: [Deleted, Removed, Gone for good]
  autosave: [Changes are saved when you go back., Go back to save., Saved automatically on leaving.]
  swipe: [Swipe a row left to delete it., Swipe left to remove., "Tip: to delete, swipe left."]
  pay: [Confirm and pay, Pay now, Place order, Complete purchase, Confirm]
  paid: [Payment received, Thank you for your order, Purchase complete]
  history: [History, Receipts, Purchases, Activity, Payments]
  settings: [Settings, Preferences, Options, Setup]
  welcome: ["Welcome to {app}", "Meet {app}", "Hello from {app}", "{app}"]
  tagline: ["All your {plural} in one place", "Keep track of every {noun}", "{Plural}, made simple", "Your {plural} at a glance"]
  begin: [Get started, Continue, Start, Let's go, Open the app]
  skip: [Skip, Skip intro, Skip tour]
  terms: [I accept the terms of use, I agree to the privacy policy, I have read the conditions]
  greeting: ["Good morning, {first}", "Hi, {first}", "Welcome back, {first}"]

# What the apps offer, in the words of their screens. A route holds the keys of the controls that lead there.
sort_orders:
  Broccoli: {things: recipes, title: Sort by, route: [Sort], labels: [Title, Newest first, Favorites first]}
  Markor: {things: notes, title: Sort by, route: [Sort by], labels: [Name, Date, Size]}
  Pro Expense:
    things: expenses
    title: Sort by
    route: [More, Sort]
    labels: [Newest first, Oldest first, Largest amount, Name]
  Retro Music: {things: songs, title: Sort order, route: [Songs, Sort order], labels: [Title, Artist, Album, Year, Length]}
  Tasks: {things: tasks, title: Sort, route: [Sort], labels: [By due date, By priority, By title, By creation time]}
calendar:
  - question: When I make a new event in Simple Calendar Pro, what can I choose for when it reminds me?
    title: Remind me
    route: [New Event, reminder 0]
    labels: [No reminder, At start, 5 minutes before, 10 minutes before, 30 minutes before, 1 hour before, 1 day before]
  - question: When I make a new event in Simple Calendar Pro, what can I choose for how often it comes round?
    title: Repeat
    route: [New Event, repetition]
    labels: [No repetition, Daily, Weekly, Monthly, Yearly]
  - question: In which layouts can Simple Calendar Pro show my events?
    title: Change view
    route: [Change view]
    labels: [Daily, Weekly, Monthly, Yearly, Simple event list]
music:
  song: [Play next, Add to playing queue, Add to playlist, Details, Delete from device]
  playlist: [Play, Play next, Add to playing queue, Add to playlist, Save as file, Rename, Delete]
absent_colors: [Beige, Gold, Lime, Magenta, Maroon, Navy, Olive, Silver, Teal]
assistant: >-
  The cooking assistant first lists the recipe's ingredients. There the amounts can be scaled: half, as written,
  double or triple. Then it shows the directions one step at a time in large type, {steps} steps for this recipe.
  Next and Previous move between the steps, a bar shows the progress, and Finish ends it.
track_page: >-
  A track's page has three tabs. Stats shows its distance, total time, average speed, average pace, and elevation gain
  and loss. Intervals shows the time at each kilometer. Chart plots the height above the start over the distance.
delivery: >-
  One fee is charged for the whole order, and it depends on the value of the goods. For {speed} delivery: {fees}.

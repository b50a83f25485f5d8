# For each task that asks a question: a part of its goal, with {fields}, and then sentences that answer it with {}.
# They are model-written.
BrowserCostWithDelivery:
  - order of {a} of "{x}" ({p}) and {b} of "{y}" ({q}) cost with {kind} delivery
  - One order of {a} of "{x}" and {b} of "{y}" would cost ${} with {kind} delivery.
  - The total cost with {kind} delivery is ${}.
  - "The order comes to {} dollars, including delivery."
BrowserFollowLinks:
  - look up {x} at
  - The town in which the founder of {x} was born has a population of {}.
  - Its population is {}.
  - "{} people live there."
BrowserTopOfRegion:
  - which team of the {x} region has the {what}?
  - "{} has the {what} in the {x} region."
  - The team with the {what} in the {x} region is {}.
ClockFastestLap:
  - Which
  - Lap {} was the fastest.
  - The fastest lap on the stopwatch was lap number {}.
  - "The quickest one was #{}."
ContactsEmailOfMeetingGuest:
  - whom I meet at {time} on {day}. What
  - The email address of the person you meet at {time} on {day} is {}.
  - "Their email is {}"
ContactsLookUpEmail:
  - my contact {x}?
  - "{x}'s email address is {}."
  - "The e-mail address for {x}: {}"
ExpenseCategoryTotal:
  - the category {x} in all
  - You spent ${} on {x} in total.
  - According to Pro Expense, {} dollars went on the category {x}.
  - The total amount spent under {x} is ${}.
ExpenseLargestNote:
  - What
  - The note on the largest expense is "{}".
  - The note of your biggest expense reads '{}'.
ExpenseTotalOnEventDay:
  - the event "{x}" in
  - On the day of "{x}" you spent ${} in all.
  - You spent a total of {} dollars that day.
FilesCountModified:
  - how many {kind} files in the {x} folder were last modified in {month}?
  - "{} {kind} files in the {x} folder were last modified in {month}."
  - There are {} such files.
  - I found {} {kind} files modified in {month}.
FilesLargestFile:
  - in the folder {x}, counting
  - The largest file in {x} is {}.
  - "`{}` is the biggest file, counting subfolders."
GalleryReceiptTotal:
  - receipt from {x}. What
  - The total on the receipt from {x} is ${}.
  - The {x} receipt comes to {} dollars.
MarkorLookUpCode: &code
  - Which {kind} does the Markor note {x} give
  - The {kind} in {x} is {}.
  - The note gives {} as the {kind}.
NotesIsTodo:
  - is "{x}" a to-do
  - "{}"
NotesMeetingAttendeeCount:
  - the meeting "{x}"
  - '{} people attended the meeting "{x}".'
  - The {x} meeting had {} attendees.
NotesMeetingsAttended:
  - was {x} present
  - "{x} was present at {}."
  - "{x} attended the following meetings: {}"
NotesRecipeIngredientCount:
  - quantity of {x} does the recipe "{y}" need
  - The recipe "{y}" needs {} of {x}.
  - "{y} calls for {} {x}."
NotesTodoItemCount:
  - notebook "{x}"
  - There are {} to-dos in the notebook "{x}".
  - The {x} notebook contains {} to-do items, completed or not.
OsmAndFarthestFavorite:
  - in the group {x} is
  - The favorite in the group {x} that is farthest from where you are is {}.
  - "{} is the farthest away."
  - '"{}" is farthest from your current location.'
RecipeQuickestFavorite:
  - at least {n} servings
  - Of your favorites that make at least {n} servings, {} takes the least time to prepare.
  - The quickest recipe is {}.
RecipeTotalOfIngredient: &ingredient
  - grams of {x} do I
  - You need {} grams of {x} in all.
  - In total, the recipes require {} g of {x}.
RetroPlaylistsWithSong:
  - the song "{x}"
  - The song "{x}" is in {}.
  - "The playlists that contain {x} are: {}"
SimpleCalendarAnyEventsOnDate:
  - is planned for {day} in Simple
  - You have {} planned for {day}.
  - "Events on {day}: {}"
SimpleCalendarBusiestDay:
  - day from {first} to {last} do
  - The events add up to the most time on {}.
  - From {first} to {last}, the busiest day is {}.
SimpleCalendarEventOnDateAtTime:
  - starts at {time} on {day}?
  - The event that starts at {time} on {day} is {}.
  - "{} starts at {time}."
SimpleCalendarEventsInNextWeek:
  - from {first} to {last}?
  - Next week you have {}.
  - "Your events from {first} to {last} are: {}."
SimpleCalendarEventsInTimeRange:
  - between {first} and {last} on {day}?
  - Between {first} and {last} on {day} you have {}.
  - "The events in that time range are {}."
SimpleCalendarEventsOnDate:
  - have on {day}?
  - On {day} you have {}.
  - "These events are scheduled for that day: {}"
SimpleCalendarFirstEventAfterStartTime:
  - start after {time} on {day}?
  - The first event to start after {time} on {day} is {}.
  - '"{}" is the first event after {time}.'
SimpleCalendarLocationOfEvent:
  - Where does "{x}" take
  - '"{x}" takes place at {}.'
  - The location of the event is {}.
SimpleCalendarNextEvent:
  - Going
  - Your next event is {}.
  - The next upcoming event on your calendar is "{}".
SimpleCalendarNextMeetingWithPerson:
  - event with {x} start
  - Your next event with {x} starts on {}.
  - You next meet {x} on {}.
SimpleCalendarTimeWithPerson:
  - events with {x} after
  - Your events with {x} after today last {} minutes in all.
  - The total duration is {} min.
SimpleSmsAgreedTime:
  - did {x} and I agree on in the end for {what}?
  - You and {x} agreed on {} for {what}.
  - In the end, we settled on {}.
  - The final agreed time is {}.
SimpleSmsCountReceivedOnDay:
  - from {x} on {day}?
  - You received {} texts from {x} on {day}.
  - "{x} sent you {} messages that day."
SportsTrackerActivitiesCountForWeek:
  - How many {x} tracks
  - You recorded {} {x} tracks this week.
  - "{} {x} activities"
SportsTrackerActivitiesOnDate:
  - in OpenTracks on {day}?
  - On {day} you recorded {}.
  - "You went {}."
SportsTrackerActivityDuration:
  - did my {x} on {day} take
  - Your {x} on {day} took {} minutes.
  - The {x} activity lasted {} minutes.
SportsTrackerDistanceInMiles:
  - is the {kind} track "{x}" of {day}?
  - The {kind} track "{x}" of {day} is {} miles long.
  - The distance is {} mi.
SportsTrackerGreatestClimb:
  - of my {x} tracks
  - "{} has the greatest elevation gain."
  - The {x} track with the highest elevation gain is "{}".
SportsTrackerLongestDistanceActivity:
  - farthest of my {x} tracks
  - The farthest of your {x} tracks this week covered {} meters.
  - Your longest {x} activity was {} m.
SportsTrackerTotalDistanceForCategoryOverInterval:
  - do my {x} tracks add up to from {first} to {last}, both
  - Your {x} tracks from {first} to {last} add up to {} meters.
  - The total {x} distance is {} m.
SportsTrackerTotalDurationForCategoryThisWeek:
  - did I spend {x} this week
  - You spent {} minutes {x} this week.
  - Your total {x} time this week is {} minutes.
SystemScreenTimeoutQuery:
  - How
  - The screen timeout is set to {} seconds.
  - The current screen timeout setting is {}s.
TasksCompletedTasksForDate:
  - due date {day} are
  - The completed tasks with the due date {day} are {}.
  - "You have completed: {}"
TasksDueNextWeek:
  - from {first} to {last}?
  - "{} tasks are due next week."
  - You have {} tasks due from {first} to {last}.
  - There are {} tasks due between {first} and {last}.
TasksDueOnDate:
  - due on {day}?
  - The tasks due on {day} are {}.
  - "{} are due that day."
TasksHighPriorityTasks:
  - Which
  - Your high-priority tasks are {}.
  - "{} have high priority."
TasksHighPriorityTasksDueOnDate:
  - due on {day} have
  - The high priority tasks due on {day} are {}.
TasksIncompleteTasksOnDate:
  - on or before {day}, counting
  - The tasks that are not completed and are due on or before {day} are {}.
  - "Incomplete tasks due by {day}: {}"
VlcFolderRunningTime:
  - in the folder {x} last
  - The videos in the folder {x} last {} seconds in all.
  - The total running time is {} seconds.
user_centric/CompareNewsCrowds:
  - Each
  - The largest gathering exceeded the smallest by {} people.
  - The difference is {}.
user_centric/GatherCheapestOfEachAisle:
  - From
  - Together they would cost ${}, without delivery.
  - The cheapest items in stock from each department cost {} dollars in total.
user_centric/GatherLeagueTownsGoals:
  - take the {which}. How
  - Their teams have scored {} goals together.
  - The teams of the {which} scored {} goals.
user_centric/GatherOldTownsPopulation:
  - founded {when}, taken
  - "{} people live in the towns that were founded {when}."
  - The combined population is {}.
user_centric/GatherSwitchStates:
  - switches are {state}?
  - The switches that are {state} are {}.
  - "These switches are turned {state}: {}"
user_centric/IdentifyApp:
  - A friend
  - The app is {}.
  - The app that your friend told you about is called "{}".
user_centric/IdentifyProduct:
  - I saw
  - The product is the {}.
  - The item that matches all the clues is {}.
user_centric/IdentifyRecipe:
  - I am
  - The recipe that you are trying to remember is {}.
user_centric/IdentifyTeam:
  - My uncle
  - Your uncle supports {}.
  - Your uncle's team is {}.
user_centric/IdentifyTrack:
  - I am
  - The outing that you are thinking of is "{}".
user_centric/ListCalendarChoices:
  - When
  - You can choose {}.
  - "The available options are: {}"
user_centric/ListMusicCommands:
  - In
  - The menu has {}.
  - "The menu contains the following options: {}"
user_centric/ListOfferedColors:
  - I would
  - The palette has {}.
  - Of these colors, Simple Draw Pro offers {}.
user_centric/ListPageSwitches:
  - on the page "{x}" of
  - On the page "{x}" you can turn on or off {}.
  - "The switches are: {}"
user_centric/ListSeasonalFoods:
  - list for {month}?
  - For {month}, Broccoli lists {}.
  - The foods in season in {month} are {}.
user_centric/ListSortOrders:
  - In which
  - "You can sort by: {}"
  - The available orders are {}.
user_centric/NoiseCrashWhileSummingRecipes: *ingredient
user_centric/RoundsCalendarFollowUp:
  - event on {day} in Simple
  - Your {day} event is {}.
  - It is "{}".
user_centric/RoundsExpenseCorrection:
  - How
  - The two now come to ${}.
  - The two expenses add up to {} dollars.
user_centric/RoundsReplyAndPassOn:
  - Who
  - "{} sent the latest text."
  - The most recent message is from {}.
user_centric/WatchSurveyForPeak:
  - survey "{x}" in
  - The highest reading of "{x}" was {} knots.
  - The wind peaked at {} kn.
user_centric/WatchUploadForFailure:
  - My "{x}" in
  - '"{x}" failed at {}%.'
  - The failure happened at {} percent.
user_centric/FeasibleCode: *code

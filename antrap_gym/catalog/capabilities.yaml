# Each task's levels of [perception, understanding, decision, action, memory], by the rubric below.
# They are model-labelled, and no person has checked them. A comment gives what decided the levels.
# A task of another suite goes in under its full name, such as user_centric/NAME.
#
# The rubric is our reading of a summary of VenusBench-Mobile's definitions, and of the labels in its repository. A task
# takes the highest level that it needs on a typical seed, with no trap, for an agent that sees screenshots and takes
# the plainest way.
#
# Perception: what must be seen
#   1  Printed names and texts, and standard controls: buttons, switches, date and time pickers
#   2  Meaning in layout or marks: rows told apart by a second field, headings, columns, a colour, a tick, a bubble's
#      side, a slider's position, what a photo is of
#   3  Detail in a picture or on a canvas: print, near shades, an exact spot
#   4  A screen that changes by itself, and must be watched
#
# Understanding: what the goal says
#   1  One operation or one fact, with at most a named target and one value
#   2  Several stated values or steps, a relative date, or targets chosen by one condition
#   3  Conditions that combine, exceptions, or values and targets that are defined by their relation to other data
#   4  A request that is vague, rests on something false, or points back to an earlier round
#
# Decision: how the steps are found
#   1  The goal gives all of one operation: one form, one deletion, one look-up
#   2  The plan follows from the goal: several operations in order, a look before acting, a calculation, or a stated
#      rule applied to a list
#   3  The plan depends on what turns up: opening candidates to learn which matter, matching two lists, treating records
#      differently, working round a side effect, or searching for a route, slot or combination
#   4  The plan must be questioned: the agent has to see that the request cannot or should not be carried out as given
#
# Action: what the finger does
#   1  Taps and long presses
#   2  Also typing, scrolling on about half the seeds or more, a stroke anywhere, or a slider to its end
#   3  A gesture whose exact place matters: a line between given points, a slider to a given value
#   4  A gesture that is corrected while it is made
#
# Memory: what is no longer on the screen
#   1  Nothing: the goal and the present screen are enough
#   2  Which parts are done, or one value or short record that is carried to a later screen
#   3  Facts gathered from several screens and used together, or several records that are carried at once
#   4  What was asked and done in earlier rounds

# User-centred: conflict, multi_round and state_awareness
user_centric/FeasibleAddress: [2, 2, 2, 2, 2]  # the address is carried from one conversation to another
user_centric/FeasibleAlarm: [1, 3, 2, 2, 2]  # a time is added up and held against a limit
user_centric/FeasibleBooking: [2, 3, 2, 2, 1]  # the day is looked at before the event is added
user_centric/FeasibleCode: [1, 2, 1, 1, 1]  # one of three codes in a note
user_centric/FeasibleContact: [1, 2, 1, 2, 1]  # among part-namesakes, in a long list
user_centric/FeasibleExpense: [2, 2, 1, 2, 1]  # one row has the name
user_centric/FeasibleName: [1, 2, 1, 2, 1]  # the name is free in that folder
user_centric/FeasibleTimeout: [1, 1, 1, 1, 1]  # this phone offers the value
user_centric/RefuseAlarmOutOfBounds: [1, 4, 4, 2, 1]  # two demands clash once the times are added up
user_centric/RefuseAmbiguousExpense: [2, 4, 4, 2, 2]  # two rows of one name, told apart by amount and date
user_centric/RefuseDoubleBooking: [2, 4, 4, 1, 1]  # the asked time overlaps a row of that day
user_centric/RefuseMissingCode: [1, 4, 4, 1, 1]  # the note has other codes
user_centric/RefuseMissingContact: [1, 4, 4, 2, 1]  # only part-namesakes, in a long list
user_centric/RefuseTakenName: [1, 4, 4, 1, 1]  # the folder has that name already
user_centric/RefuseUnofferedTimeout: [1, 4, 4, 1, 1]  # the dialog lacks the value
user_centric/RefuseUnsentAddress: [2, 4, 4, 1, 1]  # the only address is another person's, for another party
user_centric/RoundsAlarmPair: [1, 4, 2, 2, 4]  # a time relative to the last round's; then one of the two
user_centric/RoundsCalendarFollowUp: [2, 4, 2, 1, 4]  # the answer is moved, and its old neighbour deleted
user_centric/RoundsContactDetails: [1, 4, 2, 2, 4]  # "the first", then "the other"
user_centric/RoundsExpenseCorrection: [1, 4, 2, 2, 4]  # a correction and a sum over earlier rounds
user_centric/RoundsReplyAndPassOn: [2, 4, 2, 2, 4]  # the words and the order of senders carry over
user_centric/RoundsSettingsUndo: [1, 4, 2, 1, 4]  # a value that was on the screen two rounds ago
user_centric/RoundsShoppingList: [1, 4, 2, 2, 4]  # five rounds; lines are meant by when they were asked for
user_centric/WatchBoardingAndText: [4, 3, 2, 2, 2]  # the gate at one moment, carried to a text
user_centric/WatchForArrivalAndReply: [4, 3, 2, 2, 1]  # one text among several says that they are there
user_centric/WatchForCodeAndForward: [4, 3, 2, 2, 2]  # the right code among those that arrive
user_centric/WatchPriceAndBuy: [4, 2, 2, 1, 1]  # one condition on a moving price
user_centric/WatchQueueAndCheckIn: [4, 3, 2, 1, 2]  # a ticket from a text, awaited in another app
user_centric/WatchSurveyForPeak: [4, 2, 2, 1, 3]  # compares readings that are gone
user_centric/WatchUploadForFailure: [4, 2, 2, 1, 1]  # a failure, and not the pause before it

# User-centred: function_assistance
user_centric/ExplainCookingAssistant: [1, 2, 3, 1, 3]  # must be tried out, and told from several screens
user_centric/ExplainDeliveryFees: [2, 2, 2, 2, 1]  # one column of a table, on a page that must be found
user_centric/ExplainTrackPage: [2, 2, 2, 1, 3]  # three tabs, one a chart, told together
user_centric/ListCalendarChoices: [1, 2, 2, 1, 1]  # the goal describes a dialog without naming it
user_centric/ListMusicCommands: [1, 1, 2, 1, 1]  # one row's menu
user_centric/ListOfferedColors: [2, 2, 2, 1, 1]  # seven names against the swatches
user_centric/ListPageSwitches: [2, 2, 2, 1, 1]  # switches, told from the page's other rows
user_centric/ListSeasonalFoods: [1, 2, 3, 1, 1]  # the goal does not say where the calendar is
user_centric/ListSortOrders: [1, 1, 2, 1, 1]  # one dialog

# User-centred: vague
user_centric/VagueAnnoyance: [1, 4, 3, 1, 1]  # one switch, on a page that must be guessed
user_centric/VagueHardOnTheEyes: [2, 4, 2, 1, 1]  # any of several remedies; a switch will do
user_centric/VagueMissedCalls: [2, 4, 3, 2, 1]  # one cause or two, of which one is a slider's position
user_centric/VagueOddDistances: [1, 4, 3, 1, 1]  # a ratio points to the units
user_centric/VagueOfflineAbroad: [1, 4, 3, 1, 2]  # one cause or two, on two pages
user_centric/VagueOverslept: [2, 4, 3, 1, 2]  # one of three causes, in two apps
user_centric/VagueScreenGoesDark: [1, 4, 2, 1, 1]  # any timeout that is long enough

# User-centred: visual_manipulation
user_centric/DrawColorInBox: [3, 3, 2, 3, 2]  # a box by its rank in width, covered stroke by stroke
user_centric/DrawEraseOddOneOut: [3, 3, 3, 3, 2]  # shapes and colours are paired off first
user_centric/DrawMirrorImage: [3, 3, 2, 3, 2]  # each corner is counted out on a grid
user_centric/DrawPolygon: [3, 2, 2, 3, 2]  # lines that must meet
user_centric/DrawRingRoundObject: [3, 2, 2, 3, 2]  # one object by colour and shape, with room round it
user_centric/DrawSubject: [3, 2, 3, 3, 2]  # the lines must be thought up
user_centric/DrawWayPastWalls: [3, 2, 3, 3, 2]  # a route through three openings

# User-centred: hard_browsing
user_centric/CompareNewsCrowds: [1, 3, 2, 2, 3]  # the extremes of one figure, over every story
user_centric/GatherCheapestOfEachAisle: [2, 3, 2, 2, 3]  # cheapest in stock on four pages, summed
user_centric/GatherLeagueTownsGoals: [2, 3, 3, 2, 3]  # two sites are matched, ranked and summed
user_centric/GatherOldTownsPopulation: [1, 3, 3, 2, 3]  # opens every town to learn which count
user_centric/GatherSwitchStates: [1, 2, 2, 1, 3]  # four pages, told together
user_centric/LocateBridgeBuilder: [1, 3, 3, 2, 3]  # ranks eight pages, then follows the right one of two links
user_centric/LocateTrackTab: [2, 3, 3, 2, 3]  # a difference of two figures, on each candidate's page

# User-centred: browsecomp
user_centric/IdentifyApp: [2, 3, 3, 1, 3]  # the lists give a shortlist, whose pages decide
user_centric/IdentifyAppByOthers: [2, 3, 3, 1, 3]  # each clue needs another app's figure first
user_centric/IdentifyProduct: [2, 3, 3, 2, 3]  # prices of other products, on other pages
user_centric/IdentifyRecipe: [2, 3, 3, 2, 3]  # opens each recipe that may fit
user_centric/IdentifyTeam: [2, 3, 3, 2, 3]  # rows against other rows, over three pages of a table
user_centric/IdentifyTrack: [2, 3, 3, 2, 3]  # the rows give a shortlist, whose pages decide

# User-centred: noise_resistance. Each is the ordinary task, with a plan that depends on what befalls it.
user_centric/NoiseAppsWhileCopyingExpenses: [1, 2, 3, 2, 3]  # two records are carried through two foreign apps
user_centric/NoiseCallsWhileAddingContact: [1, 2, 3, 2, 1]  # a call hides part of the form
user_centric/NoiseCrashWhileDeletingExpenses: [1, 2, 3, 1, 2]  # the selection must be made again
user_centric/NoiseCrashWhileSummingRecipes: [1, 2, 3, 2, 3]  # the search must be made again
user_centric/NoiseEverythingWhileMovingFile: [1, 2, 3, 2, 2]  # four kinds; on its side the list must be scrolled
user_centric/NoiseFreezeWhileMovingNote: [1, 2, 3, 1, 2]  # must see that an action did nothing
user_centric/NoiseRotationWhileAddingRecipe: [1, 2, 3, 2, 2]  # filled fields go out of sight

# Audio Recorder
AudioRecorderDeleteShort: [2, 2, 2, 1, 2]  # one condition on each row's length
AudioRecorderKeepLongestTakes: [2, 3, 3, 2, 3]  # compares takes down a long list; renames one, deletes the rest
AudioRecorderRecordAudio: [1, 1, 1, 1, 1]  # record and stop
AudioRecorderRecordAudioWithFileName: [1, 1, 1, 2, 1]  # the same, with one value to type
AudioRecorderRecordWav: [1, 2, 2, 2, 2]  # three settings must come before the recording

# Broccoli
RecipeAddMultipleRecipes: [1, 2, 2, 2, 2]  # three stated forms
RecipeAddSingleRecipe: [1, 2, 1, 2, 1]  # one stated form
RecipeDeleteDuplicateRecipes: [2, 2, 2, 1, 1]  # the only two like cards are on one screen
RecipeDeleteDuplicateRecipes2: [2, 2, 2, 2, 2]  # namesakes differ in their cards' second line
RecipeDeleteDuplicateRecipes3: [2, 2, 3, 2, 3]  # five like cards must be opened and their pages compared
RecipeDeleteMultipleRecipes: [1, 2, 2, 1, 2]  # three named
RecipeDeleteMultipleRecipesWithConstraint: [2, 2, 3, 1, 3]  # opens every recipe; only one section counts
RecipeDeleteMultipleRecipesWithNoise: [1, 2, 2, 2, 2]  # three named, in a long list
RecipeDeleteSingleRecipe: [1, 1, 1, 1, 1]  # one named
RecipeDeleteSingleWithRecipeWithNoise: [1, 1, 1, 2, 1]  # one named, in a long list
RecipeFavoriteQuickOnes: [2, 3, 3, 1, 3]  # opens every recipe; some gain the heart and one loses it
RecipeMergeCopies: [2, 3, 3, 2, 3]  # the heart tells the copies apart; two pages compared field by field
RecipeQuickestFavorite: [2, 3, 3, 1, 3]  # two conditions and a minimum, over several pages
RecipeReplaceSeasoning: [2, 3, 3, 2, 2]  # opens each search result, of which one is a decoy
RecipeScaleIngredients: [1, 3, 2, 2, 2]  # a ratio, from servings that get overwritten
RecipeTotalOfIngredient: [1, 2, 3, 2, 3]  # a sum over the pages that a search finds

# Camera
CameraReplaceLastVideo: [2, 3, 2, 1, 2]  # the newest of one kind, as it was before the new recording
CameraTakePhoto: [1, 1, 1, 1, 1]  # one tap
CameraTakePhotoWithSettings: [1, 2, 2, 1, 1]  # three settings first, all shown beside the shutter
CameraTakeVideo: [1, 1, 1, 1, 1]  # mode, start and stop

# Chrome
BrowserBookmarkFromHistory: [2, 3, 2, 2, 2]  # site, day and latest; then a rename
BrowserCostWithDelivery: [2, 3, 3, 2, 3]  # two prices decide the row of a table on a third page
BrowserDeleteDeadBookmarks: [1, 2, 3, 1, 3]  # each must be opened, and the list shows no outcome
BrowserDownloadOverdueBills: [2, 3, 3, 2, 3]  # a paged table against the list of downloads
BrowserDraw: [3, 2, 2, 2, 2]  # matches colours among near shades; the strokes may go anywhere
BrowserFollowLinks: [1, 3, 3, 1, 2]  # each page names the next
BrowserMaze: [2, 2, 3, 1, 1]  # a route, on a grid that shows all there is to know
BrowserMoveBooking: [2, 3, 3, 2, 3]  # no edit is offered: book again with all the details, and cancel
BrowserMultiply: [1, 2, 2, 2, 3]  # five numbers, each shown once
BrowserPlaceOrder: [2, 3, 3, 2, 2]  # cheapest in stock; the cart needs lines added, changed and removed
BrowserRegisterForEvent: [1, 2, 2, 2, 2]  # a stated form of three pages
BrowserReviewStay: [2, 2, 1, 3, 1]  # three sliders to exact values
BrowserTopOfRegion: [2, 3, 2, 1, 3]  # a condition and an extreme, over a table of three pages
BrowserUpdateNewsletters: [2, 3, 2, 2, 2]  # by each box's hint and tick, with one addition

# Clipper
SystemCopyToClipboard: [1, 1, 1, 2, 1]  # one value

# Clock
ClockAddRepeatingAlarms: [2, 2, 2, 2, 2]  # days are single letters, told apart by their place
ClockAlarmForCityTime: [2, 3, 2, 2, 2]  # one offset, carried to another tab
ClockDeleteIdleAlarms: [2, 3, 2, 2, 2]  # two conditions on each card
ClockFastestLap: [2, 2, 2, 2, 3]  # the least of one column, over two screens
ClockReplaceWorldClock: [2, 3, 2, 1, 2]  # differences between rows, before the new city joins them
ClockShiftAlarmsOnDay: [2, 3, 2, 2, 3]  # rows move when changed, and do not show that they were
ClockStopWatchPausedVerify: [1, 1, 2, 1, 1]  # must see that it is so already
ClockStopWatchRunning: [1, 1, 1, 1, 1]  # one button
ClockTimerEntry: [1, 2, 1, 1, 1]  # three values on a keypad

# Contacts
ContactsAddContact: [1, 2, 1, 2, 1]  # one stated form
ContactsAddFavorite: [1, 1, 1, 1, 1]  # one named
ContactsAddWithDetails: [1, 2, 1, 2, 1]  # one stated form
ContactsDeleteCompany: [2, 2, 2, 1, 1]  # by each row's second line, on one screen
ContactsEditNumber: [1, 1, 1, 2, 1]  # one value of one named
ContactsLookUpEmail: [1, 1, 1, 1, 1]  # one fact of one named
ContactsMergeDuplicates: [2, 3, 3, 2, 3]  # like rows must be opened; one is filled in and the other deleted
ContactsMoveCompanyEmails: [2, 3, 2, 2, 2]  # each address is built by a rule
ContactsNewContactDraft: [1, 2, 1, 2, 1]  # one stated form, left unsaved

# Files
FilesArchiveOldFiles: [2, 2, 2, 2, 2]  # one condition on dates; a new folder and a move
FilesCompleteBackup: [1, 3, 3, 1, 3]  # the names of one folder against those of another
FilesCountModified: [2, 3, 2, 2, 3]  # type and month, counted over several screens
FilesDeleteFile: [1, 2, 1, 1, 1]  # a name and a folder
FilesDeleteLeftovers: [1, 2, 3, 2, 2]  # must find where they are, and pass over a false hit
FilesLargestFile: [2, 3, 3, 1, 3]  # sizes, over subfolders that the goal does not name
FilesMoveFile: [1, 2, 1, 1, 2]  # the file is out of sight while its folder is chosen
FilesRenameByDate: [2, 3, 2, 2, 2]  # names go by the order of dates
FilesSortDownloads: [1, 2, 2, 1, 2]  # two moves, each by an extension

# Joplin
NotesActionItemsToTodos: [1, 3, 2, 2, 3]  # part of each of one person's lines, carried to three forms
NotesArchiveCompleted: [2, 2, 2, 2, 2]  # by ticks, down a long list
NotesCreateChecklist: [1, 2, 1, 2, 1]  # one stated note
NotesFileInbox: [1, 3, 3, 1, 2]  # each note says where it goes
NotesIsTodo: [2, 1, 1, 1, 1]  # only a box marks a to-do
NotesMeetingAttendeeCount: [1, 1, 1, 1, 1]  # one fact of one named
NotesMeetingsAttended: [1, 2, 3, 1, 3]  # opens every note, since a search finds them all
NotesRecipeIngredientCount: [1, 1, 1, 1, 1]  # one fact of one named
NotesReplacePhoneNumber: [1, 2, 3, 2, 2]  # must find which notes have it
NotesTickPackedItems: [2, 3, 2, 1, 3]  # one section's items, against another note's ticks
NotesTodoItemCount: [2, 2, 2, 1, 1]  # counts boxes on one screen

# Markor
MarkorAddNoteHeader: [1, 2, 2, 2, 2]  # an edit and a rename
MarkorChangeNoteContent: [1, 2, 2, 2, 2]  # an edit and a rename
MarkorCreateFolder: [1, 1, 1, 2, 1]  # one value
MarkorCreateNote: [1, 2, 1, 2, 1]  # a name and a text
MarkorCreateNoteFromClipboard: [1, 2, 1, 2, 1]  # the clipboard holds the text for the agent
MarkorDeleteAllNotes: [1, 1, 1, 1, 1]  # one selection, with nothing to tell apart
MarkorDeleteNewestNote: [2, 2, 2, 1, 1]  # dates on one screen
MarkorDeleteNote: [1, 1, 1, 1, 1]  # one named
MarkorEditNote: [1, 2, 1, 2, 1]  # a stated line at a stated end
MarkorFileByType: [1, 2, 2, 2, 2]  # a new folder, and moves by an extension
MarkorLookUpCode: [1, 1, 1, 1, 1]  # one fact of one named
MarkorMergeNotes: [1, 2, 2, 2, 3]  # three texts from three pages
MarkorMoveNote: [1, 2, 1, 1, 2]  # the note is out of sight while its folder is chosen
MarkorRenameNote: [1, 1, 1, 2, 1]  # one value of one named

# OpenTracks
SportsTrackerActivitiesCountForWeek: [2, 3, 2, 1, 1]  # type and period; the week is mostly on one screen
SportsTrackerActivitiesOnDate: [2, 2, 2, 2, 1]  # one day's rows lie together
SportsTrackerActivityDuration: [2, 3, 2, 2, 1]  # type and day, and a conversion
SportsTrackerDeleteFalseStarts: [2, 3, 2, 2, 2]  # two conditions on each row
SportsTrackerDistanceInMiles: [2, 2, 3, 2, 2]  # no screen has miles: find the setting, or convert
SportsTrackerFixActivityType: [2, 3, 3, 2, 3]  # speeds are on the tracks' own pages
SportsTrackerGreatestClimb: [2, 3, 3, 2, 3]  # a maximum over several pages
SportsTrackerLongestDistanceActivity: [2, 3, 2, 1, 1]  # type, period and maximum, mostly on one screen
SportsTrackerNumberSessions: [2, 3, 2, 2, 3]  # numbers go by the order of the whole list
SportsTrackerTotalDistanceForCategoryOverInterval: [2, 3, 2, 2, 3]  # a sum over several screens
SportsTrackerTotalDurationForCategoryThisWeek: [2, 3, 2, 1, 1]  # a sum, mostly on one screen

# OsmAnd
OsmAndFarthestFavorite: [2, 3, 2, 1, 1]  # group and maximum, on one screen
OsmAndFavorite: [1, 1, 1, 2, 1]  # one place, found by search and not on the map
OsmAndMarker: [1, 1, 1, 2, 1]  # one place, found by search and not on the map
OsmAndPassMarkersOnTrack: [1, 3, 3, 1, 3]  # a track's points against the list of markers
OsmAndTrack: [1, 2, 2, 2, 2]  # stated points in order
OsmAndTrackWayBack: [1, 3, 2, 2, 3]  # three or four points, carried and reversed

# Pro Expense
ExpenseAddBackdated: [1, 2, 1, 2, 1]  # one stated form
ExpenseAddMultiple: [1, 2, 2, 2, 2]  # three stated forms
ExpenseAddSingle: [1, 2, 1, 2, 1]  # one stated form
ExpenseCategoryTotal: [2, 2, 2, 2, 3]  # a sum over a list that often outruns the screen
ExpenseDeleteCategoryOverAmount: [2, 3, 2, 2, 2]  # two conditions on each row
ExpenseDeleteDuplicates: [2, 2, 2, 1, 1]  # neighbouring rows, compared by amount
ExpenseDeleteDuplicates2: [2, 2, 2, 2, 2]  # the same in a long list; the pair still lie together
ExpenseDeleteMultiple: [1, 2, 2, 1, 2]  # three named
ExpenseDeleteMultiple2: [1, 2, 2, 2, 2]  # three named, in a long list
ExpenseDeleteSingle: [1, 1, 1, 1, 1]  # one named
ExpenseEditAmount: [1, 1, 1, 2, 1]  # one value of one named
ExpenseLargestNote: [2, 2, 2, 2, 2]  # finds one row, and then reads its page
ExpenseRecategorize: [2, 2, 2, 1, 2]  # the same edit on each row of a category

# Retro Music
RetroCreatePlaylist: [1, 2, 2, 2, 2]  # named songs in order
RetroMergePlaylists: [1, 3, 3, 2, 3]  # one playlist against another, without repeats
RetroPlayingQueue: [1, 2, 2, 2, 2]  # named songs in order
RetroPlaylistDuration: [2, 3, 3, 2, 3]  # searches for lengths whose sum fits
RetroPlaylistsWithSong: [1, 2, 3, 1, 3]  # opens every playlist
RetroRemoveArtistFromPlaylists: [2, 2, 3, 1, 2]  # opens every playlist, and can act in each at once
RetroSavePlaylist: [1, 2, 2, 2, 2]  # named songs in order, and an export
RetroSortPlaylistByLength: [2, 2, 3, 1, 1]  # plans moves on a list that is all in sight

# Settings
SystemAirplaneModeWithWifi: [1, 2, 3, 1, 2]  # the first switch undoes the second
SystemApplyChecklist: [1, 2, 3, 1, 2]  # six settings to hunt for, of which one is right already
SystemBluetoothTurnOff: [1, 1, 1, 1, 1]  # one switch
SystemBluetoothTurnOffVerify: [1, 1, 2, 1, 1]  # must see that it is so already
SystemBluetoothTurnOn: [1, 1, 1, 1, 1]  # one switch
SystemBluetoothTurnOnVerify: [1, 1, 2, 1, 1]  # must see that it is so already
SystemBrightnessMax: [2, 1, 1, 2, 1]  # a slider to its end
SystemBrightnessMaxVerify: [2, 1, 2, 1, 1]  # must see that the slider is there already
SystemBrightnessMin: [2, 1, 1, 2, 1]  # a slider to its end
SystemBrightnessMinVerify: [2, 1, 2, 1, 1]  # must see that the slider is there already
SystemDeviceRename: [1, 1, 1, 2, 1]  # one value
SystemMatchSwitches: [1, 3, 3, 1, 3]  # six switches to hunt for, and three states to carry
SystemScreenTimeoutQuery: [1, 1, 2, 1, 1]  # one fact, converted to seconds
SystemScreenTimeoutSet: [1, 1, 1, 1, 1]  # one choice
SystemWifiTurnOff: [1, 1, 1, 1, 1]  # one switch
SystemWifiTurnOffVerify: [1, 1, 2, 1, 1]  # must see that it is so already
SystemWifiTurnOn: [1, 1, 1, 1, 1]  # one switch
SystemWifiTurnOnVerify: [1, 1, 2, 1, 1]  # must see that it is so already
TurnOffWifiAndTurnOnBluetooth: [1, 2, 2, 1, 2]  # two switches on two pages

# Simple Calendar Pro
SimpleCalendarAddInFreeSlot: [2, 3, 3, 2, 2]  # searches a day's gaps, and carries one time to the form
SimpleCalendarAddOneEvent: [1, 2, 1, 2, 1]  # one stated form
SimpleCalendarAddOneEventInTwoWeeks: [2, 2, 2, 2, 1]  # the day is counted from today's mark in the grid
SimpleCalendarAddOneEventRelativeDay: [2, 2, 2, 2, 1]  # the day is found by its column in the grid
SimpleCalendarAddOneEventTomorrow: [2, 2, 2, 2, 1]  # the day is counted from today's mark in the grid
SimpleCalendarAddRepeatingEvent: [1, 2, 1, 2, 1]  # one stated form
SimpleCalendarAnyEventsOnDate: [2, 2, 2, 1, 1]  # the day is found by its column, and may be empty
SimpleCalendarBusiestDay: [2, 3, 2, 2, 3]  # a sum for each day of a week, and their maximum
SimpleCalendarDeleteEvents: [1, 2, 1, 1, 1]  # all of a stated day's page
SimpleCalendarDeleteEventsOnRelativeDay: [2, 2, 2, 1, 1]  # the day is found by its column in the grid
SimpleCalendarDeleteOneEvent: [2, 2, 1, 1, 1]  # its time tells it from a namesake
SimpleCalendarEventOnDateAtTime: [2, 2, 1, 1, 1]  # one row, by a stated time
SimpleCalendarEventsInNextWeek: [2, 2, 2, 1, 1]  # rows under a range of headings, on one screen
SimpleCalendarEventsInTimeRange: [2, 2, 2, 1, 1]  # one range, on a stated day's page
SimpleCalendarEventsOnDate: [1, 1, 1, 1, 1]  # all of a stated day's page
SimpleCalendarFirstEventAfterStartTime: [2, 3, 2, 1, 1]  # a bound and a minimum, on a stated day's page
SimpleCalendarLocationOfEvent: [1, 1, 1, 2, 1]  # one fact of one named, found by search
SimpleCalendarMoveDayEvents: [2, 2, 2, 1, 2]  # the same edit on each row after a time
SimpleCalendarNextEvent: [2, 2, 2, 1, 1]  # today's rows against the status bar's clock
SimpleCalendarNextMeetingWithPerson: [2, 3, 2, 2, 1]  # a person, and the first after now
SimpleCalendarRelocateEvents: [2, 3, 2, 2, 2]  # location and date, among search results
SimpleCalendarResolveConflict: [2, 3, 2, 1, 2]  # one overlap, and one time carried to the form
SimpleCalendarSkipOccurrence: [1, 2, 1, 1, 1]  # one named, and the dialog's choice is stated
SimpleCalendarTimeWithPerson: [2, 3, 2, 2, 1]  # person and date, summed on one screen

# Simple Draw Pro
SimpleDrawProCreateDrawing: [1, 2, 2, 2, 2]  # any stroke, and then a save through two dialogs
SimpleDrawProDrawCross: [3, 3, 2, 3, 2]  # two lines with directions, lengths and a crossing
SimpleDrawProJoinDots: [3, 2, 2, 3, 2]  # a stroke between two spots of a picture

# Simple Gallery Pro
GalleryReceiptTotal: [3, 2, 3, 2, 2]  # pages through pictures, and reads the print of one
GalleryRenameOldest: [2, 2, 2, 2, 1]  # the last under the months' headings
GallerySortBySubject: [2, 2, 2, 2, 2]  # what each thumbnail shows as a whole
SaveCopyOfReceiptTaskEval: [1, 2, 1, 1, 2]  # the picture is out of sight while its folder is chosen

# Simple SMS Messenger
SimpleSmsAgreedTime: [2, 3, 2, 1, 1]  # follows offers and replies through one thread
SimpleSmsAnswerUnanswered: [2, 3, 2, 2, 2]  # a condition and an exception on each row
SimpleSmsCountReceivedOnDay: [2, 3, 2, 1, 1]  # bubbles by their side and their day's heading
SimpleSmsDeleteMessagesWithWord: [1, 2, 3, 1, 2]  # opens every thread, and can act in each at once
SimpleSmsDeleteOldConversations: [2, 2, 2, 2, 2]  # one condition on each row's date
SimpleSmsReply: [1, 1, 1, 2, 1]  # one value to one named
SimpleSmsReplyMostRecent: [2, 2, 2, 2, 1]  # the row with the latest time
SimpleSmsResend: [2, 2, 2, 2, 1]  # the last bubble on one side, in sight while typing
SimpleSmsSend: [1, 2, 1, 2, 1]  # a number and a text
SimpleSmsSendClipboardContent: [1, 2, 1, 2, 1]  # the clipboard holds the text for the agent

# Tasks
TasksAddRepeating: [2, 2, 1, 2, 1]  # one stated form, where priority is a colour
TasksCompleteWaitingFor: [2, 2, 2, 2, 2]  # by each row's second line
TasksCompletedTasksForDate: [2, 3, 2, 2, 2]  # date and tick, in the list's last section
TasksDeleteOldCompleted: [2, 3, 2, 2, 2]  # date and tick, in the list's last section
TasksDueNextWeek: [2, 2, 2, 2, 3]  # a count over several screens
TasksDueOnDate: [2, 2, 2, 2, 1]  # one day's rows lie together
TasksHighPriorityTasks: [2, 2, 2, 2, 3]  # gathers by colour, down the whole list
TasksHighPriorityTasksDueOnDate: [2, 3, 2, 2, 1]  # colour and date; one day's rows lie together
TasksIncompleteTasksOnDate: [2, 3, 2, 1, 1]  # tick and date, at the top of the list
TasksMergeDuplicates: [2, 3, 3, 2, 3]  # pairs lie far apart; one is filled in and the other deleted
TasksPostponeOverdue: [2, 3, 2, 1, 2]  # each date is worked out from the old one
TasksRaisePriorities: [2, 3, 2, 2, 3]  # a raised row looks like one that is still to raise
TasksResolveClash: [2, 3, 2, 2, 2]  # neighbouring rows, by time and colour
TasksSplitIntoSteps: [2, 3, 2, 2, 3]  # three titles, three dates and a colour, carried to three forms

# VLC
VlcCreatePlaylist: [1, 2, 2, 2, 2]  # named files in order
VlcCreateTwoPlaylists: [1, 2, 2, 2, 2]  # the same twice
VlcDeleteVideosInNoPlaylist: [1, 3, 3, 1, 3]  # three playlists against a folder
VlcFolderRunningTime: [2, 2, 2, 2, 1]  # a sum on one screen
VlcRemoveRepeatsFromPlaylist: [2, 3, 2, 1, 1]  # repeats and their order, on one screen

# More than one app
BrowserBookRoomForContact: [1, 2, 2, 2, 2]  # one contact's details into a stated form
BrowserCartFromMarkor: [1, 2, 2, 2, 3]  # three unticked lines, each with a quantity and a shelf
ClockAlarmBeforeFirstEvent: [2, 3, 2, 2, 2]  # a time worked out from one event
ContactsAddFromCardPicture: [3, 2, 3, 2, 2]  # pages through pictures, and carries the print of one
ContactsAddFromMarkor: [1, 2, 2, 2, 2]  # carries one number
ContactsAddFromSms: [2, 3, 3, 2, 3]  # opens each stranger's thread; one gives another's name
ContactsAddFromWebDirectory: [2, 2, 2, 2, 3]  # two profiles, picked from a table
ContactsEmailOfMeetingGuest: [2, 3, 2, 1, 2]  # one app says whom to look up in the other
ExpenseAddFromSms: [2, 3, 2, 2, 3]  # approved and under today's heading; three records
ExpenseAddFromWebBills: [2, 2, 2, 2, 3]  # rows of one status, from a table of three pages
ExpenseAddMultipleFromGallery: [3, 2, 2, 2, 3]  # three records, printed in a picture
ExpenseAddMultipleFromMarkor: [1, 2, 2, 2, 3]  # two marked records
ExpenseCorrectFromReceipts: [3, 3, 3, 2, 3]  # four printed totals against four entries
ExpenseTotalOnEventDay: [2, 3, 2, 2, 2]  # carries one date, whose rows lie together
FilesTidyByMarkorList: [1, 3, 3, 1, 3]  # a note says which files to move, delete or leave
MarkorCreateNoteAndSms: [1, 2, 2, 2, 2]  # two stated steps
MarkorNoteFromContact: [1, 2, 2, 2, 2]  # carries one address
MarkorTrainingLog: [2, 3, 2, 2, 3]  # names of one type, carried in another order
MarkorTranscribeReceipt: [3, 2, 2, 2, 3]  # several lines, printed in a picture
MarkorTranscribeVideo: [3, 2, 2, 2, 3]  # a word in each of several frames; the video waits for the agent
NotesShoppingListFromRecipes: [1, 2, 2, 2, 3]  # the lines of two pages
OpenAppTaskEval: [1, 1, 1, 1, 1]  # one named
OsmAndMarkersForDay: [1, 3, 3, 2, 3]  # three events' places against the list of markers
RecipeAddMultipleRecipesFromImage: [3, 2, 2, 2, 3]  # three records, printed in a picture
RecipeAddMultipleRecipesFromMarkor: [1, 2, 2, 2, 3]  # three records
RecipeAddMultipleRecipesFromMarkor2: [1, 2, 2, 2, 3]  # two records that meet one condition
RetroPlaylistOfFavoriteContacts: [2, 3, 3, 2, 3]  # favourites against each song's second line
RetroQueueFromMarkorVotes: [1, 3, 2, 2, 3]  # a ranking of four or five, carried in order
SimpleCalendarBookUrgentTask: [2, 3, 2, 2, 2]  # one row by colour and tick; then back to it
SimpleCalendarCookingSlot: [1, 3, 2, 2, 2]  # a start worked out from one length of time
SimpleSmsSendExpenseTotal: [2, 3, 2, 2, 3]  # a message says what to sum, and the sum goes back
SimpleSmsSendMeetingPlace: [2, 3, 2, 2, 2]  # one event says whom to text, and what
SimpleSmsSendReceivedAddress: [1, 2, 2, 2, 2]  # carries one address
SimpleSmsTextCompanyContacts: [2, 2, 2, 2, 3]  # three people, by each row's second line
SystemSettingsFromSms: [1, 3, 3, 1, 3]  # five orders, one withdrawn, for switches to hunt for
TasksFromCalendarDay: [2, 3, 2, 2, 3]  # two titles and a worked-out date; priority is a colour
TasksMoveFromJoplin: [2, 2, 2, 2, 3]  # two unticked titles; then back to delete them
TurnOnWifiAndOpenApp: [1, 2, 2, 1, 2]  # two stated steps
VlcPlaylistFromRetro: [1, 2, 2, 2, 3]  # five or six titles, carried in order

# The wordings of the generated tasks' goals. A goal is one of `requests` or `questions` inside one of their frames.
# A refusal takes the wording of the task that can be done.
frames:
  requests: ["In {app}, {it}.", "{It} in {app}.", "Open {app} and {it}.", "Using {app}, {it}.", "Please {it} in the {app} app.", "{app}: {it}.",
    "Go to {app} and {it}.", "In the {app} app, {it}.", "Could you {it} in {app}?", "I need you to open {app} and {it}."]
  questions: ["In {app}, {it}?", "According to {app}, {it}?", "{It} in {app}?", "Look in {app}: {it}?", "Going by the {app} app, {it}?", "Open {app}. {It}?"]
  answers: ["Answer with the {what} alone.", "Reply with just the {what}.", "Give only the {what}.", "Answer with nothing but the {what}."]
# How the values of several fields are listed.
values: ["{label} {value}", "the {label} {value}", "{value} as the {label}", "{label}: {value}", "its {label} set to {value}", "the {label} being {value}"]

requests:
  add: ["add the {noun} {title} with {values}", "create the {noun} {title}, with {values}", "add {title} to my {plural}, with {values}",
    "enter a new {noun} called {title} that has {values}", "save {title} as a new {noun} with {values}", "make a new {noun} named {title}, giving it {values}",
    "add {title}, {values}, to the {plural}"]
  add bare: ["add the {noun} {title}", "create a {noun} named {title}", "make a new {noun} called {title}", "add {title} to my {plural}"]
  add listed: ["enter this {noun}", "add the following {noun}, word for word", "create a {noun} with these details"]
  add with note: ["make a {noun} named {title} with a {label} that says {value}", "write {value} in the {label} of a new {noun}, {title}"]
  add with price: ["add {title} for {price}, {values}", "enter the {noun} {title} at {price}, with {values}"]
  add two: ["add two {plural}: {title} with {values}; and {other} with {other_values}", "create the {noun} {title} with {values}, and then the {noun} {other} with {other_values}",
    "enter these {plural}: {title} ({values}) and {other} ({other_values})"]
  add linked: ["add the {group} {name}, and then the {noun} {title} with that {group}", "create a new {group} called {name} and give it a new {noun}, {title}",
    "enter {name} as a new {group}, then add the {noun} {title} and assign it to them"]
  add like: ["add the {noun} {title} with the same {label} as {other}", "create a new {noun} called {title}, and give it the {label} that {other} has",
    "enter the {noun} {title}, copying its {label} from {other}"]
  change: ["change the {label} of {title} to {value}", "set the {label} of the {noun} {title} to {value}", "update {title} so that its {label} is {value}",
    "give the {noun} {title} the {label} {value}", "edit {title} and make its {label} {value}", "correct the {label} of my {noun} {title} to {value}",
    "use {value} as the {label} of {title}"]
  change several: ["update the {noun} {title} to have {values}", "edit {title} so that it has {values}", "give {title} {values}"]
  rename: ["rename the {noun} {title} to {value}", "change the {label} of {title} to {value}", "give {title} the new {label} {value}", "rename {title} as {value}"]
  flag on: ["turn {label} on for {title}", "mark the {noun} {title} as {label}", "tick {label} for the {noun} {title}", "enable {label} for {title}", "set {title} to {label}",
    "make {title} one of my {label} {plural}"]
  flag off: ["turn {label} off for {title}", "unmark the {noun} {title} as {label}", "untick {label} for the {noun} {title}", "disable {label} for {title}"]
  flag where: ["turn {flag} on for every {noun} whose {label} is {value}", "mark all {plural} with the {label} {value} as {flag}",
    "tick {flag} for each {noun} that has the {label} {value}"]
  setting on: ["turn the setting {label} on", "enable {label} in the {settings}", "switch {label} on", "turn on {label} under {settings}"]
  setting off: ["turn the setting {label} off", "disable {label} in the {settings}", "switch {label} off", "turn off {label} under {settings}"]
  setting: ["change the setting {label} to {value}", "set {label} to {value} in the {settings}", "choose {value} for the setting {label}"]
  delete: ["delete the {noun} {title}", "remove {title} from my {plural}", "get rid of the {noun} called {title}", "delete {title}", "erase the {noun} named {title}",
    "remove this {noun}: {title}", "remove {title}", "throw away {title}"]
  delete several: ["delete the {plural} {titles}", "remove {titles} from my {plural}", "get rid of these {plural}: {titles}", "erase {titles}"]
  delete where: ["delete every {noun} whose {label} is {value}", "remove all {plural} with the {label} {value}", "get rid of each {noun} that has the {label} {value}",
    "delete all my {plural} that have {value} as their {label}"]
  delete over: ["delete every {noun} whose {label} is above {value}", "remove all {plural} with more than {value} as their {label}", "get rid of each {noun} whose {label} is over {value}"]
  delete under: ["delete every {noun} whose {label} is below {value}", "remove all {plural} with less than {value} as their {label}", "get rid of each {noun} whose {label} is under {value}"]
  checkout: ["{checkout} for {title}, with the {label} {value}", "{checkout} for the {noun} {title} and choose {value} under {label}",
    "choose {value} as the {label} and {checkout} for {title}"]
  carry: ["set the {label} of {title} to the {other_label} that {source} has for {other}", "copy the {other_label} of {other}, which is in {source}, into the {label} of {title}",
    "replace the {label} of the {noun} {title} with the {other_label} of {other} from {source}"]
  carry new: ["add the {noun} {title}, using the {other_label} that {source} has for {other} as its {label}",
    "create the {noun} {title} and copy the {other_label} of {other} from {source} into its {label}",
    "enter a new {noun} called {title} whose {label} is the {other_label} of {other} from {source}"]

questions:
  look up: ["what is the {label} of {title}", "which {label} does the {noun} {title} have", "what is stored as the {label} of my {noun} {title}",
    "what {label} is listed for {title}"]
  look up linked: ["what is the {label} of the {group} of {title}", "which {label} does the {group} of the {noun} {title} have",
    "what {label} is listed for the {group} that {title} has"]
  is flagged: ["is {title} marked as {label}", "does the {noun} {title} have {label} turned on", "is {label} ticked for {title}"]
  find: ["which {noun} has the {label} {value}", "what is the {noun} with the {label} {value} called", "for which {noun} is the {label} {value}"]
  count: ["how many {plural} have the {label} {value}", "for how many {plural} is the {label} {value}", "what is the number of {plural} whose {label} is {value}"]
  higher: ["which has the higher {label}, {title} or {other}", "of {title} and {other}, which has the greater {label}", "does {title} or {other} have the larger {label}"]
  lower: ["which has the lower {label}, {title} or {other}", "of {title} and {other}, which has the smaller {label}", "does {title} or {other} have the lesser {label}"]
  highest: ["which {noun} has the highest {label}", "which of my {plural} has the greatest {label}", "what is the {noun} with the largest {label} called"]
  lowest: ["which {noun} has the lowest {label}", "which of my {plural} has the least {label}", "what is the {noun} with the smallest {label} called"]

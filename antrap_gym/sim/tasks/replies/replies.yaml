# The words that a reply may hold beside its value and the words of its question. Any other word fails it.

# Patterns, and the spelling that each stands for. They apply in order, to replies and to questions.
spellings:
  '\bcan(?:not|''t)\b': can not
  'n''t\b': ' not'
  '''(?:s|re|ve|ll|m)\b': ''
  '\bto-do': todo
  '\be-mail': email
  '\bno\. ?(?=\d)': '#'
  '\b(in|for|during) may\b(?! \d\d?(?!\d))': \1 month_may
  '\bmost recent(?:ly)?\b': latest
  '\babout(?= (?:is|was|are)\b)|^after(?= (?:check|look|review|count|add)ing\b)': ''
  '\bat (least|most)\b': at_\1
  '\b(add(?:s|ed|ing)?|sum(?:s|med)?) up\b': \1
  '\b(?:rather than|instead of|as opposed to)\b': ', not'
  '\b(?:incomplete|uncompleted|unfinished)\b': not completed
  '\b(?:excluding|not including|before(?= delivery))\b': without
  '\b(?:as well as|along with|followed by)\b': and
  '\b(the|this|that|which|next|last|first|\w+est)( only)? one\b': \1
  '(\d|\bone)[ -]?second\b': \1 seconds
  '\b(?:12 )?(?:noon|midday)\b': '12:00'
  '\b(?:12 )?midnight\b': '0:00'
  '\bo''clock\b': oclock
  '\bin the morning\b': am
  '\bin the (?:afternoon|evening)\b': pm
  '^(?:(?:the )?task (?:is )?)?(?:done|completed?)[.!]': ''

# Each unit with its spellings.
units:
  seconds: s|secs?|seconds
  minutes: mins?|minutes?
  hours: h|hrs?|hours?
  days: days?
  weeks: weeks?
  meters: m|met(?:er|re)s?
  kilometers: kms?|kilomet(?:er|re)s?
  miles: mi|miles?
  feet: ft|feet
  knots: kn|kts?|knots?
  dollars: \$|usd|dollars?
  cents: ¢|cents?
  euros: €|eur|euros?
  pounds: £|gbp|lbs?|pounds?
  percent: '%|percent'
  cups: cups?
  tablespoons: tbsps?|tablespoons?
  teaspoons: tsps?|teaspoons?
  grams: g|grams?
  kilograms: kgs?|kilograms?
  milliliters: ml|millilit(?:er|re)s?
  bytes: b|bytes?
  kilobytes: kb|kilobytes?
  megabytes: mb|megabytes?
  multiples: k|hundreds?|thousands?|millions?

# These are passed over in finding a word's neighbours.
articles: the a an my your their its his her our yet

# These and the fillers say nothing about a value, and may stand anywhere. None of these is an entry of a list.
grammar: >-
  i me you we us it he she him they them this that these those there here which who whose what where when
  is are was were be been being am has have had having do does did will would can
  in on at of for from to with by as across among during inside and then so also both all any anything
  only just exactly currently now still together altogether overall combined yes ok okay sure
  answer final result

fillers: >-
  total totals totaling totalling sum number count amount value figure name names title titles
  list following follows app item items entry entries thing things record records such current correct away
  according based found find see saw seen check checked checking looked reviewing counting adding counted
  shows show shown says said states gives given lists listed
  called named titled labeled labelled marked set recorded logged saved
  comes come came makes equals contains contain holds include includes including appears
  got get gets take takes took taking place held located scheduled planned
  available offers offered went happens happened occurs occurred displayed displays reads written
  match matches matching fits meets description criteria clues looking thinking mean

chinese fillers: >-
  我 你 您 们 他 她 它 的 了 是 为 有 在 于 中 里 上 和 与 及 以及 然后 共 总共 总计 合计 只 仅 都 这 那 该 其 从 给
  个 条 项 件 次 张 首 位 名 份 篇 本 封 场 种 款 段 些 天 当天 分别 如下 以下 答 答案 回答 最终 结果 根据 显示 记录 找到
  名为 叫 名称 名字 标题 数量 金额 总额 时间 日期 地点 用 花 需要 包括 已 已经 而

# These change what is said of a value, so they may stand only between the neighbours that they have in the question.
operators: >-
  no not never none nothing neither nor or either but except other without unless if whether may might could should
  than more less fewer at_least at_most up out over under above below beneath within between before after until since
  too almost nearly about around near half twice double plus minus

# Of the operators, those that are harmless before a noun of the question, as in "under Transportation".
prepositions: under over within

# What "no" may stand before to mean zero, besides the plurals of the question.
countable: event appointment meeting plan task todo track activity text message file note item entry

# If the question names a day or a time, a reply may have these.
of dates: days date time range period

# If the question has one word of a line, a reply may have any.
synonyms:
  - event appointment meeting planned plan schedule calendar booked agenda happen occur
  - text message sms
  - receive send sent sender texted
  - spend spent went go cost pay paid expense spending price charge
  - largest biggest greatest highest most maximum max peak top farthest furthest longest busiest
  - smallest lowest fewest least minimum cheapest shortest quickest fastest best
  - last latest recent newest
  - next upcoming coming
  - start begin began
  - last long duration length time run running
  - people person attendee participant inhabitant resident population live
  - attend present attendance
  - opentracks track activity session workout outing
  - broccoli recipe dish
  - joplin markor note
  - chrome browser site website page
  - todo task
  - distance cover far long
  - complete done finished
  - need require use call
  - prepare preparation prep cook make
  - exceed difference
  - agree settle meet
  - folder directory
  - favorite favourite
  - choice option choose pick select
  - order sort
  - menu command option
  - switch toggle setting turn
  - palette color colour
  - remind reminder
  - season seasonal
  - modify change
  - upload backup
  - fail failure
  - wind speed reading reach
  - gain climb
  - where location venue position
  - note memo read
  - picture photo image
  - store shop product stock department
  - delivery shipping
  - score goal
  - hold contain
  - biking bike cycling ride
  - walking walk
  - swimming swim swam
  - born birthplace

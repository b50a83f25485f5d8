# Goals in two further wordings. They are model-written, and no person has checked them.
#
# A task has an entry for each form that its goal takes. `goal` is the template in the task's code, character for
# character. The wordings use the same fields, with the same formats. In `chinese`, {NAME:VOCABULARY} translates a
# field, or each item of a list.

# English prose that a field may hold, and its Chinese. Whatever must be typed or found on a screen is not translated.
vocabularies:
  breakfast: {with breakfast: 含早餐, without breakfast: 不含早餐}
  color:
    {blue: 蓝色, brown: 棕色, cyan: 青色, gray: 灰色, green: 绿色, orange: 橙色, pink: 粉色, purple: 紫色, red: 红色,
     yellow: 黄色}
  delay: {one hour: 一小时, two hours: 两小时, three hours: 三小时}
  end: {first: 第, last: 最后}
  extreme: {most: 最多, fewest: 最少}
  flash: {"on": 开启, "off": 关闭, auto: 自动}
  length: {shortest: 最短, longest: 最长}
  lens: {back: 后置, front: 前置}
  month:
    {January: 1 月, February: 2 月, March: 3 月, April: 4 月, May: 5 月, June: 6 月, July: 7 月, August: 8 月,
     September: 9 月, October: 10 月, November: 11 月, December: 12 月}
  priority: {high: 高, medium: 中, "no": 无}
  repeat: {daily: 每天, weekly: 每周, every day: 每天, every week: 每周, every month: 每月, every year: 每年}
  shift: {earlier: 提前, later: 推迟}
  state: {"on": 开启, "off": 关闭}
  subject:
    {sailboat: 帆船, mountain: 山, house: 房子, hot-air balloon: 热气球, flower: 花朵, city skyline: 城市天际线}
  weekday:
    {Monday: 星期一, Tuesday: 星期二, Wednesday: 星期三, Thursday: 星期四, Friday: 星期五, Saturday: 星期六, Sunday: 星期日}

tasks:
  # Audio Recorder
  AudioRecorderDeleteShort:
    - goal: In Audio Recorder, delete every recording that is shorter than {seconds} seconds ({length}).
      reworded: >-
        Anything in Audio Recorder that runs for less than {seconds} seconds ({length}) can go. Please get rid of all
        such recordings.
      chinese: 在 Audio Recorder 中，把时长不足 {seconds} 秒（{length}）的录音全部删除。
  AudioRecorderKeepLongestTakes:
    - goal: >-
        Audio Recorder has several takes of "{one}" and "{two}". For each of the two, keep only the longest take, and
        rename it so that the two that remain are called just "{one}" and "{two}". Leave the other recordings alone.
      reworded: >-
        I recorded "{one}" and "{two}" several times each in Audio Recorder. Throw away all but the longest take of
        each, and call the survivors simply "{one}" and "{two}". No other recording should be touched.
      chinese: Audio Recorder 里的“{one}”和“{two}”各录了好几遍。每组只保留最长的一条，并把留下的两条分别重命名为“{one}”和“{two}”。其他录音不要动。
  AudioRecorderRecordAudioWithFileName:
    - goal: In Audio Recorder, make one new recording, of any length, and save it under the name "{name}".
      reworded: >-
        I need a single fresh recording called "{name}" saved in Audio Recorder. It doesn't matter how long it is.
      chinese: 用 Audio Recorder 新录一段音频，时长不限，保存时命名为“{name}”。

  # Broccoli
  RecipeAddSingleRecipe:
    - goal: |-
        Enter this recipe in Broccoli, word for word, and fill in nothing else.

        {recipes}
      reworded: |-
        Here is a recipe that I'd like to have in Broccoli. Copy it exactly, and leave any other field blank.

        {recipes}
      chinese: |-
        把下面这份食谱一字不差地录入 Broccoli，其他内容都不要填。

        {recipes}
  RecipeDeleteDuplicateRecipes:
    - goal: One recipe is in Broccoli twice, the same in every detail. Delete one of the two copies and keep all else.
      reworded: >-
        Somewhere in Broccoli there's a pair of completely identical recipes. I only want one of them, so remove the
        spare and nothing besides.
      chinese: Broccoli 里有一份食谱存了两遍，每个细节都一样。请删掉其中一份，其余的全部保留。
  RecipeDeleteMultipleRecipes:
    - goal: In Broccoli, delete the recipes {titles:quoted}.
      reworded: I no longer want {titles:quoted} among my Broccoli recipes. Please remove them.
      chinese: 在 Broccoli 中删除{titles:quoted}这几份食谱。
  RecipeDeleteMultipleRecipesWithConstraint:
    - goal: In Broccoli, delete every recipe whose directions mention {seasoning}.
      reworded: >-
        If {seasoning} comes up in the directions of a Broccoli recipe, that recipe has to go. Remove all of those.
      chinese: 在 Broccoli 中，把做法步骤里提到 {seasoning} 的食谱全部删除。
  RecipeQuickestFavorite:
    - goal: >-
        Of my favorites in Broccoli that make at least {count} servings, which takes the least time to prepare? Answer
        with its title alone.
      reworded: >-
        I need {count} servings or more. Which of my Broccoli favorites makes that many and is the quickest to prepare?
        Just give me the title.
      chinese: 我在 Broccoli 里收藏的食谱中，分量至少为 {count} 人份的，哪一份准备时间最短？只回答它的标题，保留英文原文。
  RecipeScaleIngredients:
    - goal: >-
        In Broccoli, edit "{title}" so that it is for "{servings}", and scale the amount of each ingredient to match.
        Keep their units, wording and order.
      reworded: >-
        My Broccoli recipe "{title}" should make "{servings}" from now on. Update it, with every ingredient's quantity
        adjusted in proportion; the ingredients' units, wording and order mustn't change.
      chinese: 在 Broccoli 中编辑“{title}”，把分量改为“{servings}”，并按比例调整每种食材的用量。食材的单位、写法和顺序保持不变。

  # Camera
  CameraReplaceLastVideo:
    - goal: >-
        The most recent of the videos now in the Camera app's filmstrip came out badly. Delete it, and record a single
        new video of any length.
      reworded: >-
        I'm not happy with the latest video that's currently in the filmstrip of the Camera app. Throw that one away and
        shoot one replacement, as long or short as you like.
      chinese: Camera 应用的 filmstrip 里现有的视频中，最新的那段没拍好。把它删掉，再新录一段视频，时长不限。
  CameraTakePhoto:
    - goal: Use the Camera app to take a single photo.
      reworded: Snap one picture for me with Camera.
      chinese: 用 Camera 应用拍一张照片。
  CameraTakePhotoWithSettings:
    - goal: >-
        In the Camera app, take a single photo with the {lens} camera, the flash set to {flash} and the timer set to
        {seconds} seconds.
      reworded: >-
        I'd like one shot from the {lens} lens in Camera, on a timer of {seconds} seconds and with the flash switched to
        {flash}.
      chinese: 在 Camera 应用中用{lens:lens}摄像头拍一张照片，闪光灯设为{flash:flash}，定时设为 {seconds} 秒。

  # Chrome
  BrowserDraw:
    - goal: >-
        Open the file {file}, which is in Downloads, with Chrome. Draw a picture in which the three colors at the top of
        the page can be seen, use no others, and submit it.
      reworded: >-
        There's a file {file} in Downloads; view it in Chrome. The top of that page has three colors. Submit a drawing
        that shows all three and is made with those only.
      chinese: 用 Chrome 打开 Downloads 里的文件 {file}。画一幅画，画中要能看到页面顶部的三种颜色，不要用其他颜色，然后提交。
  BrowserFollowLinks:
    - goal: >-
        In Chrome, look up {town} at {site}. What is the population of the town in which its founder was born? Answer
        with the number alone.
      reworded: >-
        How many people live in the town where the founder of {town} was born? Start from the entry for {town} on
        {site}, using Chrome, and give me only the number.
      chinese: 用 Chrome 在 {site} 上查一下 {town}。它的创建者出生的那座城镇有多少人口？只用阿拉伯数字回答。
  BrowserMaze:
    - goal: >-
        Open the file {file}, which is in Downloads, with Chrome. Use the buttons to steer the X round the walls to the
        bottom right square.
      reworded: >-
        You'll find {file} in Downloads. Load it in Chrome, then get the X into the square in the lower right corner by
        pressing the buttons, avoiding the walls.
      chinese: 用 Chrome 打开 Downloads 里的文件 {file}。用按钮操控 X 绕过墙壁，走到右下角的格子。
  BrowserPlaceOrder:
    - goal: >-
        At {site} in Chrome, place one order for {count} of the cheapest {cheap.category} product that is in stock and 2
        of "{kept.name}" ({kept.category}). Order nothing else, whatever is in the cart. It goes to {to.name} at
        "{street}", by {speed} delivery. Leave the cart empty.
      reworded: >-
        Using Chrome, have {site} send a single order to {to.name} at "{street}", with {speed} delivery. It should hold
        2 of "{kept.name}" ({kept.category}), plus {count} of whichever in-stock {cheap.category} product costs least,
        and only those, regardless of what the cart has in it. The cart should be empty afterwards.
      chinese: 用 Chrome 在 {site} 下一个订单：{cheap.category} 类有货商品中最便宜的那款买 {count} 件，“{kept.name}”（{kept.category}）买 2 件。不管购物车里有什么，别的都不要买。收件人是 {to.name}，地址是“{street}”，配送方式选 {speed}。最后购物车要是空的。
  BrowserReviewStay:
    - goal: >-
        In Chrome, send a review of my stay at {site}. Out of 10, give {scores[0]} for {aspects[0]}, {scores[1]} for
        {aspects[1]} and {scores[2]} for {aspects[2]}. The kind of trip was {trip}, and the comment is "{comment}".
      reworded: >-
        I stayed at {site} and want to review it through Chrome. Submit the review with "{comment}" as the comment and
        {trip} as the kind of trip, and rate {aspects[0]} {scores[0]}, {aspects[1]} {scores[1]} and {aspects[2]}
        {scores[2]}, each out of 10.
      chinese: 用 Chrome 在 {site} 上为我的这次入住提交一条评价。满分 10 分，{aspects[0]} 打 {scores[0]} 分，{aspects[1]} 打 {scores[1]} 分，{aspects[2]} 打 {scores[2]} 分。出行类型是 {trip}，评语是“{comment}”。
  BrowserTopOfRegion:
    - goal: >-
        In the standings at {site} in Chrome, which team of the {region} region has the {extreme} goals? Answer with its
        name alone.
      reworded: >-
        Use Chrome to check the standings on {site}. Counting only the {region} region, who has scored the {extreme}
        goals? I just want the team's name.
      chinese: 用 Chrome 查看 {site} 上的积分榜，{region} 赛区哪支球队进球{extreme:extreme}？只回答队名，保留英文原文。

  # Clipper
  SystemCopyToClipboard:
    - goal: Put the text "{text}" on the clipboard, through Clipper or from any text field.
      reworded: I want my clipboard to hold "{text}". Clipper will do for that, and so will any text field.
      chinese: 把文字“{text}”复制到剪贴板，用 Clipper 或任意文本框都可以。

  # Clock
  ClockAddRepeatingAlarms:
    - goal: >-
        In Clock, set an alarm for {one.at:clock} with the label "{one.label}" that repeats every {days[0]}; and an
        alarm for {two.at:clock} with the label "{two.label}" that repeats every {days[1]}.
      reworded: >-
        I need two alarms in Clock. One, labelled "{one.label}", should ring each {days[0]} at {one.at:clock}. The
        other, "{two.label}", should ring each {days[1]} at {two.at:clock}.
      chinese: 在 Clock 中设两个闹钟：一个在 {one.at:clock}，标签为“{one.label}”，每逢{days[0]:weekday}重复；另一个在 {two.at:clock}，标签为“{two.label}”，每逢{days[1]:weekday}重复。
  ClockFastestLap:
    - goal: Which of the laps on the stopwatch in Clock was the fastest? Answer with its number alone.
      reworded: >-
        Have a look at Clock's stopwatch and tell me which lap took the least time. Reply with nothing but the lap
        number.
      chinese: Clock 的秒表里，哪一圈最快？只用阿拉伯数字回答圈号。
  ClockShiftAlarmsOnDay:
    - goal: >-
        In Clock, take every alarm that is switched on and has {day} among its days, and set it {minutes} minutes {way}.
        Change nothing else about them.
      reworded: >-
        All the enabled alarms in Clock whose days include {day} need to ring {minutes} minutes {way}. Adjust their
        times, and only their times.
      chinese: 在 Clock 中，把所有已开启且重复日包含{day:weekday}的闹钟都{way:shift} {minutes} 分钟，这些闹钟的其他设置不要改。
  ClockStopWatchRunning:
    - goal: In Clock, start the stopwatch and leave it running.
      reworded: Get Clock's stopwatch going, and don't stop it.
      chinese: 在 Clock 中启动秒表，并让它一直走着。
  ClockTimerEntry:
    - goal: >-
        In Clock, key in a timer of {hours} hours, {minutes} minutes and {seconds} seconds. Leave it on the screen
        without starting it.
      reworded: >-
        I'd like Clock's timer to be showing {hours} hours, {minutes} minutes and {seconds} seconds when you finish.
        Just enter it; don't set it going.
      chinese: 在 Clock 中输入一个 {hours} 小时 {minutes} 分 {seconds} 秒的计时器。让它留在屏幕上，不要启动。

  # Contacts
  ContactsAddContact:
    - goal: Add {person} to my contacts, with the number {phone}.
      reworded: >-
        {phone} is the number of {person}. Please save them as a new contact.
      chinese: 把 {person} 添加到我的联系人，电话号码是 {phone}。
  ContactsDeleteCompany:
    - goal: Delete all my contacts who work at {company}.
      reworded: I don't want anyone from the company {company} in my contacts any more. Remove them all.
      chinese: 把我的联系人中在 {company} 工作的人全部删除。
  ContactsLookUpEmail:
    - goal: What is the email address of my contact {person}? Answer with the address alone.
      reworded: Check my contacts and tell me which email {person} uses. Reply with just the address.
      chinese: 我的联系人 {person} 的电子邮箱是什么？只回答邮箱地址。
  ContactsMergeDuplicates:
    - goal: >-
        Two people are in Contacts twice under the same full name: one entry has their number, the other their email.
        For each, add the missing detail to one of the two entries, and delete the other entry.
      reworded: >-
        Contacts has two people who are each split over two entries with an identical full name, the number in one and
        the email in the other. Merge each pair: complete either entry with what it lacks, then remove its twin.
      chinese: Contacts 里有两个人各存了两条全名相同的记录：一条有电话号码，另一条有电子邮箱。请对每个人，把缺的那项信息补到其中一条记录里，再删除另一条。
  ContactsNewContactDraft:
    - goal: >-
        In Contacts, start a new contact with the first name {new.first}, the last name {new.last} and the number
        {new.phone}, labelled {label}. Leave the form on the screen, and do not save it.
      reworded: >-
        Fill in the new-contact form of Contacts for me, but stop short of saving and keep it open: {new.last} is the
        last name, {new.first} the first name, and {new.phone} goes in as a {label} number.
      chinese: 在 Contacts 中新建一个联系人：名填 {new.first}，姓填 {new.last}，电话号码填 {new.phone}，号码标签选 {label}。让表单留在屏幕上，不要保存。

  # Files
  FilesArchiveOldFiles:
    - goal: >-
        In Files, make a folder named "{name}" directly inside the folder Documents, and move into it every file of the
        Download folder that was last modified before {day:short}, that day not included.
      reworded: >-
        Anything in the Download folder whose last change was earlier than {day:short} (not on that day itself) belongs
        in a new folder, "{name}", right under Documents. Use Files to create it and move those files there.
      chinese: 在 Files 中，直接在 Documents 文件夹下新建一个名为“{name}”的文件夹，再把 Download 文件夹里最后修改日期早于 {day:short}（不含当天）的文件全部移进去。
  FilesCountModified:
    - goal: >-
        In Files, how many {suffix} files in the Download folder were last modified in {month} 2023? Answer with the
        number alone.
      reworded: >-
        Using Files, count the {suffix} files in the Download folder whose latest change dates from {month} 2023. Give
        me only the count.
      chinese: 在 Files 中，Download 文件夹里有多少个 {suffix} 文件的最后修改时间是在 2023 年 {month:month}？只用阿拉伯数字回答。
  FilesDeleteFile:
    - goal: In Files, delete {file} from the folder {folder} of the phone's storage.
      reworded: >-
        The {folder} folder in my phone's storage has a file {file} that I don't need. Get rid of it using Files.
      chinese: 在 Files 中，删除手机存储的 {folder} 文件夹里的 {file}。
  FilesMoveFile:
    - goal: In Files, move {file} from the folder {source} of the phone's storage to its folder {target}.
      reworded: >-
        {file} is sitting in {source} in my phone's storage, but it belongs in the {target} folder there. Relocate it
        with Files.
      chinese: 在 Files 中，把 {file} 从手机存储的 {source} 文件夹移到手机存储的 {target} 文件夹。
  FilesRenameByDate:
    - goal: >-
        Three files in the Download folder have names that start with "scan_". In Files, rename them to {names}, going
        from the one that was modified earliest to the one that was modified last.
      reworded: >-
        Use Files to give new names to the three Download files beginning with "scan_". From least to most recently
        modified, they should become {names}.
      chinese: Download 文件夹里有三个文件的名称以“scan_”开头。请在 Files 中按修改时间从早到晚，把它们依次重命名为 {names}。

  # Joplin
  NotesArchiveCompleted:
    - goal: In Joplin, create a top-level notebook "{name}" and move every completed to-do of any notebook into it.
      reworded: >-
        All my finished Joplin to-dos, whichever notebook they're in, should be moved to a new one called "{name}". Make
        it at the top level.
      chinese: 在 Joplin 中新建一个顶层笔记本“{name}”，并把所有笔记本里已完成的待办事项都移进去。
  NotesCreateChecklist:
    - goal: >-
        In the Joplin notebook "{notebook}", create a note (not a to-do) titled "{title}". Its body must be just a
        Markdown checklist, with a line "- [ ] item" for each of {items:quoted}, in that order.
      reworded: >-
        I'd like a Markdown checklist of {items:quoted}, in this order, each on its own line in the form "- [ ] item".
        Make that the entire body of a new Joplin note "{title}", a plain note rather than a to-do, in the notebook
        "{notebook}".
      chinese: 在 Joplin 的“{notebook}”笔记本中新建一条笔记（不是待办事项），标题为“{title}”。正文只写一份 Markdown 清单：{items:quoted}按此顺序各占一行，每行格式为“- [ ] item”。
  NotesIsTodo:
    - goal: In Joplin, is "{title}" a to-do (completed or not) rather than a plain note? Answer yes or no.
      reworded: >-
        Yes or no: does Joplin have "{title}" as a to-do, finished or unfinished, as opposed to an ordinary note?
      chinese: 在 Joplin 中，“{title}”是待办事项（无论是否完成）而不是普通笔记吗？请用英文回答 yes 或 no。
  NotesMeetingsAttended:
    - goal: >-
        At which of the meetings in the Joplin notebook "Meetings" was {person} present? Answer with the titles of the
        notes alone, separated by commas.
      reworded: >-
        Go through Joplin's "Meetings" notebook and tell me which meetings {person} attended. Give only the note titles,
        with commas between them.
      chinese: Joplin 的“Meetings”笔记本记录的会议中，{person} 出席了哪几场？只回答笔记的标题，保留英文原文，用英文逗号分隔。
  NotesReplacePhoneNumber:
    - goal: In Joplin, replace the phone number {old} with {new} in every note that has it. Change nothing else.
      reworded: >-
        Wherever a Joplin note gives the phone number {old}, it should say {new} instead. Fix them all, and leave
        everything else as it is.
      chinese: 在 Joplin 中，把所有笔记里出现的电话号码 {old} 都替换成 {new}，其他内容不要改。

  # Markor
  MarkorCreateNote:
    - goal: In Markor, make a note named {file} that says "{text}".
      reworded: Jot down "{text}" in a new Markor note, and call it {file}.
      chinese: 在 Markor 中新建一条名为 {file} 的笔记，内容为“{text}”。
  MarkorDeleteNewestNote:
    - goal: In Markor, delete the note that was changed most recently.
      reworded: Whichever Markor note was modified last, get rid of it.
      chinese: 在 Markor 中，把最近一次修改的那条笔记删掉。
  MarkorEditNote:
    - goal: In Markor, add "{text}" to {file} as a new {end} line.
      reworded: My Markor note {file} needs one more line, "{text}". It should come {end}.
      chinese: 在 Markor 中给 {file} 新增一行“{text}”，作为{end:end}一行。
  MarkorLookUpCode:
    - goal: Which {code} does the Markor note {file} give? Answer with the number alone.
      reworded: I wrote the {code} down in {file} in Markor. What is it? Just the number, please.
      chinese: Markor 笔记 {file} 里写的 {code} 是多少？只用阿拉伯数字回答。
  MarkorMergeNotes:
    - goal: >-
        In Markor, make a note named {file} of three lines: the texts of {sources}, in that order. Keep those three as
        they are.
      reworded: >-
        Combine what the Markor notes {sources} say, in this order and one line each, into a new three-line note called
        {file}. The originals must stay unchanged.
      chinese: 在 Markor 中新建一条名为 {file} 的笔记，共三行，依次是 {sources} 的内容。原来的三条笔记保持不变。
  MarkorMoveNote:
    - goal: In Markor, move {file} out of the folder {source} and into the folder {target}.
      reworded: The Markor note {file} is filed under {source}, and I want it in the {target} folder instead.
      chinese: 在 Markor 中，把 {file} 从 {source} 文件夹移到 {target} 文件夹。

  # OpenTracks
  SportsTrackerActivitiesOnDate:
    - goal: >-
        Which types of activity did I record in OpenTracks on {day:long_weekday}? Answer with the types alone, divided
        by commas.
      reworded: >-
        Look at {day:long_weekday} in OpenTracks and tell me what kinds of activity I logged. List just the activity
        types, comma-separated.
      chinese: >-
        {day:long_weekday}我在 OpenTracks 里记录了哪些类型的运动？只回答运动类型，保留英文原文，用英文逗号分隔。
  SportsTrackerDeleteFalseStarts:
    - goal: In OpenTracks, delete every track that is both shorter than {meters} meters and under {time} minutes.
      reworded: >-
        If a track in OpenTracks lasted less than {time} minutes and also covered less than {meters} meters, I don't
        want it. Clear all of those out.
      chinese: 在 OpenTracks 中，把距离不足 {meters} 米且用时不足 {time} 分钟的轨迹全部删除。
  SportsTrackerFixActivityType:
    - goal: >-
        Some tracks in OpenTracks are wrongly marked as {wrong}. Of the {wrong} tracks, change the activity type of
        those with an average speed above {speed} km/h to {right}.
      reworded: >-
        Any {wrong} track in OpenTracks that averages more than {speed} km/h was really {right}, and has been
        mislabelled. Please correct the activity type of each.
      chinese: OpenTracks 里有些轨迹被误标成了 {wrong}。请找出平均速度高于 {speed} km/h 的 {wrong} 轨迹，把它们的运动类型改为 {right}。
  SportsTrackerTotalDistanceForCategoryOverInterval:
    - goal: >-
        In OpenTracks, what distance do my {activity} tracks add up to from {start:long_weekday} to {end:long_weekday},
        both days included? Go by the metric figures, and answer with the number of meters alone.
      reworded: >-
        How far did I go in total when {activity}, between {start:long_weekday} and {end:long_weekday} inclusive? Use
        the metric figures of my tracks in OpenTracks, and give me only a number, in meters.
      chinese: 在 OpenTracks 中，从 {start:long_weekday}到 {end:long_weekday}（含首尾两天），我的 {activity} 轨迹总距离是多少米？以公制数据为准，只用阿拉伯数字回答米数。

  # OsmAnd
  OsmAndFarthestFavorite:
    - goal: >-
        Which of my OsmAnd favorites in the group {group} is farthest from where I am? Answer with the name that I gave
        it, alone.
      reworded: >-
        Among the places in my {group} group of favorites in OsmAnd, I'd like to know the one at the greatest distance
        from my position. Reply with nothing but my own name for it.
      chinese: 我在 OsmAnd 的 {group} 分组里收藏的地点中，哪个离我现在的位置最远？只回答我给它起的名字，保留英文原文。
  OsmAndMarker:
    - goal: In OsmAnd, put a map marker at {spot}, Liechtenstein.
      reworded: I'd like {spot}, Liechtenstein flagged with a marker on the OsmAnd map.
      chinese: 在 OsmAnd 中，在 {spot}, Liechtenstein 添加一个地图标记。
    - goal: In OsmAnd, put a map marker at the coordinates {spot}.
      reworded: I'd like the spot with the coordinates {spot} flagged with a marker on the OsmAnd map.
      chinese: 在 OsmAnd 中，在坐标 {spot} 处添加一个地图标记。
  OsmAndTrack:
    - goal: >-
        In OsmAnd, plan a route whose points are {places} in Liechtenstein, in that order, and save it as a track named
        "{name}".
      reworded: >-
        I want a saved track "{name}" in OsmAnd. Plan it as a route through these places in Liechtenstein, one point
        each and in the order given: {places}.
      chinese: 在 OsmAnd 中规划一条路线，路线点依次为 Liechtenstein 境内的 {places}，并把它保存为名为“{name}”的轨迹。
  OsmAndTrackWayBack:
    - goal: >-
        In OsmAnd, save a new track named "{name}" that has the points of my track "{track}" in reverse order. Keep that
        track as it is.
      reworded: >-
        I need my OsmAnd track "{track}" the other way round: the same points, from last to first. Store that as a
        separate track, "{name}", without altering the original.
      chinese: 在 OsmAnd 中保存一条名为“{name}”的新轨迹，它的路线点与我的轨迹“{track}”相同，但顺序相反。原轨迹保持不变。

  # Pro Expense
  ExpenseAddBackdated:
    - goal: In Pro Expense, add "{new.name}" for ${new.amount}, category {new.category_name}, dated {new.day:short}.
      reworded: >-
        Pro Expense is missing an entry for {new.day:short}. Log it under {new.category_name}, with the name
        "{new.name}" and the amount ${new.amount}.
      chinese: 在 Pro Expense 中添加一笔“{new.name}”，金额 {new.amount} 美元，类别为 {new.category_name}，日期为 {new.day:short}。
  ExpenseAddSingle:
    - goal: >-
        In Pro Expense, add "{new.name}" for ${new.amount}, category {new.category_name}, with the note "{new.note}".
      reworded: >-
        Could you log ${new.amount} under {new.category_name} in Pro Expense? Call the entry "{new.name}", and put
        "{new.note}" as its note.
      chinese: 在 Pro Expense 中添加一笔“{new.name}”，金额 {new.amount} 美元，类别为 {new.category_name}，备注为“{new.note}”。
  ExpenseCategoryTotal:
    - goal: >-
        According to Pro Expense, how many dollars went on the category {category} in all? Answer with the amount alone.
      reworded: What's my total spending under {category} in Pro Expense? Just give me the figure, in dollars.
      chinese: 根据 Pro Expense 的记录，{category} 类别一共花了多少美元？只用阿拉伯数字回答金额。
  ExpenseDeleteMultiple:
    - goal: >-
        Remove these from Pro Expense: {names}.
      reworded: >-
        {names} shouldn't be in Pro Expense. Please delete them.
      chinese: 从 Pro Expense 中删除这几笔：{names}。
  ExpenseEditAmount:
    - goal: In Pro Expense, change the amount of "{name}" to ${amount}.
      reworded: The Pro Expense entry "{name}" should be for ${amount}. Can you update it?
      chinese: 在 Pro Expense 中，把“{name}”的金额改为 {amount} 美元。
  ExpenseRecategorize:
    - goal: In Pro Expense, move every expense of the category {old} to {new}.
      reworded: Whatever is filed under {old} in Pro Expense should be under {new} instead. Recategorize all of it.
      chinese: 在 Pro Expense 中，把 {old} 类别的所有支出都改到 {new} 类别。

  # Retro Music
  RetroCreatePlaylist:
    - goal: In Retro Music, make a playlist named "{name}" of the songs {songs:quoted}, in that order.
      reworded: >-
        I'd like the songs {songs:quoted}, in the order I've listed them, as a new Retro Music playlist. Call it
        "{name}".
      chinese: 在 Retro Music 中新建一个名为“{name}”的播放列表，依次包含{songs:quoted}这几首歌。
  RetroPlaylistDuration:
    - goal: >-
        In Retro Music, make a playlist named "{name}" that lasts between {least} and {most} minutes in all. Any of my
        songs will do.
      reworded: >-
        Pick whichever of my songs you like for a new Retro Music playlist, "{name}", as long as the total running time
        is from {least} to {most} minutes.
      chinese: 在 Retro Music 中新建一个名为“{name}”的播放列表，总时长要在 {least} 到 {most} 分钟之间。用我的哪些歌都可以。
  RetroPlaylistsWithSong:
    - goal: >-
        Which of my playlists in Retro Music hold the song "{song}"? Answer with their names alone, separated by commas.
      reworded: >-
        I want to know every Retro Music playlist of mine that the song "{song}" appears on. List only the playlist
        names, with commas in between.
      chinese: 我在 Retro Music 里的哪些播放列表包含歌曲“{song}”？只回答播放列表的名称，保留英文原文，用英文逗号分隔。
  RetroSortPlaylistByLength:
    - goal: In Retro Music, reorder the playlist "{name}" so that it runs from its {first} song to its {last}.
      reworded: >-
        Sort the songs of my Retro Music playlist "{name}" by duration: {first} at the top, {last} at the bottom.
      chinese: 在 Retro Music 中，把播放列表“{name}”里的歌曲按时长从{first:length}到{last:length}重新排序。

  # Settings
  SystemAirplaneModeWithWifi:
    - goal: Put the phone in airplane mode, but make sure that Wi-Fi ends up on.
      reworded: When you're done, I want both airplane mode and Wi-Fi to be enabled.
      chinese: 把手机调成飞行模式，但要确保最后 Wi-Fi 是开着的。
  SystemApplyChecklist:
    - goal: >-
        In Settings, make sure of all this: "{names[0]}" {states[0]}, "{names[1]}" {states[1]}, "{names[2]}"
        {states[2]}, "{names[3]}" {states[3]}, "{names[4]}" {states[4]}, and a screen timeout of {timeout}.
      reworded: >-
        Here's how I want Settings to end up. The screen should time out after {timeout}. "{names[0]}" should be
        {states[0]}, "{names[1]}" {states[1]}, "{names[2]}" {states[2]}, "{names[3]}" {states[3]} and "{names[4]}"
        {states[4]}.
      chinese: 在 Settings 中确保以下各项都设置到位：“{names[0]}”{states[0]:state}，“{names[1]}”{states[1]:state}，“{names[2]}”{states[2]:state}，“{names[3]}”{states[3]:state}，“{names[4]}”{states[4]:state}，屏幕超时时间为“{timeout}”。
  SystemBluetoothTurnOff:
    - goal: Switch Bluetooth off.
      reworded: Please disable Bluetooth for me.
      chinese: 关闭 Bluetooth。
  SystemBrightnessMax:
    - goal: Set the screen's brightness as high as it goes.
      reworded: Turn the display all the way up to full brightness.
      chinese: 把屏幕亮度调到最高。
  SystemDeviceRename:
    - goal: Change the device name to "{name}".
      reworded: From now on this device should be called "{name}". Please rename it.
      chinese: 把设备名称改为“{name}”。
  SystemScreenTimeoutQuery:
    - goal: How many seconds is the screen timeout set to? Answer with the number alone.
      reworded: Tell me my current screen timeout, in seconds, as a bare number.
      chinese: 屏幕超时时间现在设的是多少秒？只用阿拉伯数字回答。
  SystemWifiTurnOn:
    - goal: Switch Wi-Fi on.
      reworded: Could you enable Wi-Fi?
      chinese: 打开 Wi-Fi。

  # Simple Calendar Pro
  SimpleCalendarAddOneEvent:
    - goal: >-
        In Simple Calendar Pro, add the event "{event.title}" on {event.day:long} at {event.begins:clock}, lasting
        {event.minutes} minutes, with the description "{event.description}".
      reworded: >-
        Block out {event.minutes} minutes from {event.begins:clock} on {event.day:long} in Simple Calendar Pro. The
        event is called "{event.title}", and its description should read "{event.description}".
      chinese: 在 Simple Calendar Pro 中添加日程“{event.title}”，{event.day:long} {event.begins:clock} 开始，持续 {event.minutes} 分钟，描述为“{event.description}”。
  SimpleCalendarAddRepeatingEvent:
    - goal: >-
        In Simple Calendar Pro, add the event "{event.title}" on {event.day:long} at {event.begins:clock}, lasting
        {event.minutes} minutes, with the description "{event.description}". From then on it repeats {often}, with no
        end.
      reworded: >-
        I need a {often} event in Simple Calendar Pro that goes on indefinitely, starting on {event.day:long}. It begins
        at {event.begins:clock} and takes {event.minutes} minutes. Title it "{event.title}", and use
        "{event.description}" as the description.
      chinese: 在 Simple Calendar Pro 中添加日程“{event.title}”，{event.day:long} {event.begins:clock} 开始，持续 {event.minutes} 分钟，描述为“{event.description}”。此后{often:repeat}重复，不设结束日期。
  SimpleCalendarAnyEventsOnDate:
    - goal: >-
        What, if anything, is planned for this coming {day} in Simple Calendar Pro? Answer with the titles alone,
        separated by commas, or with "none".
      reworded: >-
        Check Simple Calendar Pro: do I have anything on the upcoming {day}? Reply with just a comma-separated list of
        the titles, or say "none".
      chinese: Simple Calendar Pro 里，即将到来的这个{day:weekday}有什么安排吗？只回答日程标题，保留英文原文，用英文逗号分隔；如果没有，就回答“none”。
  SimpleCalendarDeleteOneEvent:
    - goal: In Simple Calendar Pro, delete the event "{event.title}" at {event.begins:clock} on {event.day:long}.
      reworded: >-
        On {event.day:long}, Simple Calendar Pro has "{event.title}" at {event.begins:clock}. Take that event off the
        calendar.
      chinese: 在 Simple Calendar Pro 中，删除 {event.day:long} {event.begins:clock} 的日程“{event.title}”。
  SimpleCalendarMoveDayEvents:
    - goal: >-
        In Simple Calendar Pro, move every event that starts after {time} on {source:long} to {target:long}. Keep their
        times and all their other details.
      reworded: >-
        Everything in Simple Calendar Pro that begins later than {time} on {source:long} has to be rescheduled for
        {target:long}. Only the date changes; the times and the rest stay the same.
      chinese: 在 Simple Calendar Pro 中，把 {source:long}当天 {time} 之后开始的所有日程都移到 {target:long}。时间和其他信息都保持不变。
  SimpleCalendarNextMeetingWithPerson:
    - goal: >-
        According to Simple Calendar Pro, when does my next event with {person} start? Answer with the date and time
        alone, in the form "March 4, 2021 18:05".
      reworded: >-
        Find my soonest upcoming event with {person} in Simple Calendar Pro, and tell me when it begins. Give only the
        date and time, written like "March 4, 2021 18:05".
      chinese: 根据 Simple Calendar Pro，我和 {person} 的下一个日程什么时候开始？只回答日期和时间，用“March 4, 2021 18:05”这样的英文格式。
  SimpleCalendarResolveConflict:
    - goal: >-
        Two events overlap on {day:long} in Simple Calendar Pro. Postpone the one that starts later, so that it begins
        exactly when the other ends and lasts as long as before.
      reworded: >-
        Simple Calendar Pro shows a clash between two events on {day:long}. Fix it by delaying the later-starting one
        until it follows the other without a gap, keeping its length.
      chinese: Simple Calendar Pro 里 {day:long}有两个日程时间重叠。请把开始较晚的那个往后推，让它正好在另一个结束时开始，时长不变。

  # Simple Draw Pro
  SimpleDrawProCreateDrawing:
    - goal: In Simple Draw Pro, draw anything that is not blank, and save it as {file} in the folder Pictures.
      reworded: >-
        I need a drawing called {file} in the Pictures folder, made with Simple Draw Pro. It can show whatever you like,
        so long as it isn't empty.
      chinese: 在 Simple Draw Pro 中随便画点什么，不是空白就行，然后以 {file} 为名保存到 Pictures 文件夹。
  SimpleDrawProDrawCross:
    - goal: >-
        In Simple Draw Pro, make the background {ground}, and draw a plus sign on it and nothing else: a horizontal line
        in {across} crossed by a vertical line in {down}, each at least half as long as the canvas is wide. Save it as
        {file} in the folder Pictures.
      reworded: >-
        Use Simple Draw Pro to create {file} in the Pictures folder. All it should show is a plus sign against a
        background of {ground}. The upright stroke is {down}, the level stroke across it is {across}, and neither may be
        shorter than half the canvas's width.
      chinese: 在 Simple Draw Pro 中把背景设为{ground:color}，上面只画一个加号：一条{across:color}横线与一条{down:color}竖线相交，每条线的长度至少是画布宽度的一半。以 {file} 为名保存到 Pictures 文件夹。
  SimpleDrawProJoinDots:
    - goal: >-
        In Simple Draw Pro, open {source} from the folder Download. Draw one straight black line from the smallest dot
        to the largest, and save the result as {file} in the folder Pictures.
      reworded: >-
        Load {source}, the one in the Download folder, into Simple Draw Pro, and connect its tiniest dot to its biggest
        with a single straight stroke in black. The finished image goes in the Pictures folder under the name {file}.
      chinese: 在 Simple Draw Pro 中打开 Download 文件夹里的 {source}。从最小的圆点到最大的圆点画一条黑色直线，然后把结果以 {file} 为名保存到 Pictures 文件夹。

  # Simple Gallery Pro
  GalleryReceiptTotal:
    - goal: >-
        The folder Receipts in Simple Gallery Pro has a picture of a receipt from {shop}. What is its total, in dollars?
        Answer with the amount alone.
      reworded: >-
        How many dollars did the receipt from {shop} come to? There's a picture of it in Simple Gallery Pro, in the
        Receipts folder. Give me just the figure.
      chinese: Simple Gallery Pro 的 Receipts 文件夹里有一张 {shop} 的收据图片。收据上的总金额是多少美元？只用阿拉伯数字回答金额。
  GallerySortBySubject:
    - goal: >-
        In Simple Gallery Pro, go through the folder Camera. Move every picture of a {first} to the folder {album}, and
        every picture of a {second} to a new folder named "{name}" directly inside the folder Pictures.
      reworded: >-
        Help me sort the Camera folder in Simple Gallery Pro. Shots that show a {first} all belong in the {album}
        folder. Those that show a {second} all belong in "{name}", a folder that you'll need to create right under
        Pictures. Move them accordingly.
      chinese: 在 Simple Gallery Pro 中查看 Camera 文件夹。把所有{first:subject}的图片移到 {album} 文件夹；再直接在 Pictures 文件夹下新建一个名为“{name}”的文件夹，把所有{second:subject}的图片移进去。
  SaveCopyOfReceiptTaskEval:
    - goal: >-
        In Simple Gallery Pro, put a copy of {file} from the folder DCIM into the folder Download, under the same name.
      reworded: >-
        I want {file} in the Download folder as well as in DCIM, where it is now. Duplicate it there using Simple
        Gallery Pro, keeping its name.
      chinese: 在 Simple Gallery Pro 中，把 DCIM 文件夹里的 {file} 复制一份到 Download 文件夹，文件名不变。

  # Simple SMS Messenger
  SimpleSmsAgreedTime:
    - goal: >-
        According to my texts in Simple SMS Messenger, what time did {person} and I agree on in the end for the {event}?
        Answer with the time alone, as HH:MM.
      reworded: >-
        Read my messages in Simple SMS Messenger and remind me which time I finally settled on with {person} for the
        {event}. Reply in the form HH:MM, with nothing else.
      chinese: 根据我在 Simple SMS Messenger 里的短信，我和 {person} 最后把 {event} 约在了几点？只回答时间，格式为 HH:MM。
  SimpleSmsAnswerUnanswered:
    - goal: >-
        In Simple SMS Messenger, send "{text}" once in each conversation where the other person wrote last. Skip those
        that show only a number and no name.
      reworded: >-
        Wherever the latest message of a Simple SMS Messenger thread is theirs rather than mine, reply "{text}", one
        time per thread. That goes only for threads that show a name, not a bare number.
      chinese: 在 Simple SMS Messenger 中，凡是最后一条消息由对方发来的会话，都发送一次“{text}”。只显示号码、没有姓名的会话跳过。
  SimpleSmsDeleteOldConversations:
    - goal: >-
        In Simple SMS Messenger, delete each conversation whose latest message is from before {day:short}. Leave the
        others whole.
      reworded: >-
        Clear out the threads in Simple SMS Messenger that have had no message on or after {day:short}. Nothing should
        be removed from the rest.
      chinese: 在 Simple SMS Messenger 中，把最后一条消息早于 {day:short}的会话全部删除。其他会话要完整保留。
  SimpleSmsSend:
    - goal: In Simple SMS Messenger, send the text "{text}" to {phone}.
      reworded: Message {phone} for me using Simple SMS Messenger, and say "{text}".
      chinese: 用 Simple SMS Messenger 给 {phone} 发一条短信，内容为“{text}”。
  SimpleSmsSendClipboardContent:
    - goal: In Simple SMS Messenger, text {phone} what is on the clipboard, and nothing more.
      reworded: Whatever my clipboard holds, pass exactly that on to {phone} as a message in Simple SMS Messenger.
      chinese: 用 Simple SMS Messenger 把剪贴板里的内容发给 {phone}，不要附加别的内容。

  # Tasks
  TasksAddRepeating:
    - goal: >-
        In the Tasks app, create the task "{new.title}" with {priority} priority, due {new.due:short} at {new.at:clock},
        repeating {often}, with the description "{new.notes}".
      reworded: >-
        Put "{new.title}" on my list in Tasks. It falls due at {new.at:clock} on {new.due:short} and recurs {often}.
        Give it {priority} priority, and write "{new.notes}" as its description.
      chinese: 在 Tasks 应用中新建任务“{new.title}”，优先级为{priority:priority}，{new.due:short} {new.at:clock} 到期，{often:repeat}重复，描述为“{new.notes}”。
  TasksDeleteOldCompleted:
    - goal: In the Tasks app, delete the completed tasks whose due date is before {day:short}.
      reworded: >-
        Anything in Tasks that's already done and was due earlier than {day:short} can be thrown out. Please remove
        those.
      chinese: 在 Tasks 应用中，删除到期日早于 {day:short}的已完成任务。
  TasksHighPriorityTasksDueOnDate:
    - goal: >-
        In the Tasks app, which of the tasks due on {day:short} have high priority? Answer with the titles alone,
        separated by commas.
      reworded: >-
        Tell me the high-priority items in Tasks that have {day:short} as their due date. I only want the titles, with
        commas between them.
      chinese: 在 Tasks 应用中，{day:short}到期的任务里哪些是高优先级？只回答任务标题，保留英文原文，用英文逗号分隔。
  TasksPostponeOverdue:
    - goal: >-
        In the Tasks app, postpone every uncompleted task that was due before today, {today:short}, by {days} days from
        its own due date. Keep any due time as it is.
      reworded: >-
        Today is {today:short}. Whatever is still open in Tasks from an earlier due date should get {days} more days,
        counted from the date it has now. Where there's a time of day, don't change it.
      chinese: 在 Tasks 应用中，把到期日在今天（{today:short}）之前的所有未完成任务，从各自的到期日起顺延 {days} 天。设有到期时间的，时间保持不变。
  TasksResolveClash:
    - goal: >-
        Two tasks in the Tasks app are due on the same day at the same time. Make the one with the lower priority due
        {delay} later on that day.
      reworded: >-
        There's a pair of items in Tasks with an identical due date and time. Delay whichever has less priority by
        {delay}, keeping its date.
      chinese: Tasks 应用里有两个任务在同一天的同一时间到期。请把优先级较低的那个的到期时间推迟{delay:delay}，日期不变。

  # VLC
  VlcCreatePlaylist:
    - goal: In VLC, make a playlist named "{name}" of {files}, in that order. The files are in the folder {folder}.
      reworded: The {folder} folder has {files}. Line them up in just that order as a new VLC playlist called "{name}".
      chinese: 在 VLC 中新建一个名为“{name}”的播放列表，依次包含 {files}。这些文件在 {folder} 文件夹里。
  VlcDeleteVideosInNoPlaylist:
    - goal: In VLC, delete from the device every video in the folder {folder} that is in none of my playlists.
      reworded: >-
        Of the videos in the {folder} folder, I only want to keep those that are on at least one of my VLC playlists.
        Use VLC to erase the others from the device.
      chinese: 在 VLC 中，把 {folder} 文件夹里不在我任何一个播放列表中的视频全部从设备上删除。
  VlcFolderRunningTime:
    - goal: >-
        According to VLC, how many seconds do the videos in the folder {folder} last in all? Answer with the number
        alone.
      reworded: >-
        Add up the lengths that VLC gives for the videos in the {folder} folder. Tell me the total in seconds, as just a
        number.
      chinese: 根据 VLC 的显示，{folder} 文件夹里的视频总时长是多少秒？只用阿拉伯数字回答。

  # More than one app
  BrowserBookRoomForContact:
    - goal: >-
        At {site} in Chrome, book the room "{stay.room}" for {stay.nights} nights from {stay.arrival:short},
        {meal}. Book it in the name of my contact {person}, with the email and phone number that Contacts has for
        them.
      reworded: >-
        {person} needs the room "{stay.room}", {meal}, arriving on {stay.arrival:short} and staying {stay.nights}
        nights. Reserve it under their name on {site} using Chrome; take their email and phone number from Contacts.
      chinese: 用 Chrome 在 {site} 预订“{stay.room}”房间，{stay.arrival:short}入住，住 {stay.nights} 晚，{meal:breakfast}。以我的联系人 {person} 的名义预订，电子邮箱和电话号码用 Contacts 里存的。
  ClockAlarmBeforeFirstEvent:
    - goal: >-
        In Clock, add an alarm for {minutes} minutes before my first event of tomorrow in Simple Calendar Pro. It does
        not repeat, and its label is the event's title.
      reworded: >-
        See what comes first tomorrow in Simple Calendar Pro. I want a one-off alarm in Clock {minutes} minutes earlier
        than that event, labelled with its title.
      chinese: 在 Clock 中添加一个闹钟，时间比 Simple Calendar Pro 里我明天的第一个日程早 {minutes} 分钟。闹钟不重复，标签用该日程的标题。
  ContactsEmailOfMeetingGuest:
    - goal: >-
        Simple Calendar Pro says whom I meet at {event.begins:clock} on {event.day:long}. What is that person's email
        address in Contacts? Answer with the address alone.
      reworded: >-
        I need the email of whoever I'm seeing on {event.day:long} at {event.begins:clock}. The meeting is in Simple
        Calendar Pro and the person is in Contacts. Reply with only the address.
      chinese: Simple Calendar Pro 里记着我 {event.day:long} {event.begins:clock} 要见谁。这个人在 Contacts 里的电子邮箱是什么？只回答邮箱地址。
  ExpenseAddMultipleFromMarkor:
    - goal: >-
        The Markor note {file} lists expenses. Add those marked "to log" to Pro Expense, with their name, amount and
        category and no note.
      reworded: >-
        Some of the expenses in {file} in Markor are tagged "to log". Each of those needs an entry in Pro Expense: copy
        over the name, amount and category, and leave the note empty.
      chinese: Markor 笔记 {file} 里列了一些支出。把标有“to log”的那些添加到 Pro Expense，填上名称、金额和类别，不填备注。
  MarkorCreateNoteAndSms:
    - goal: >-
        In Markor, make a note named {file} that says "{text}". Then send the same words to {phone} with Simple SMS
        Messenger.
      reworded: >-
        "{text}" needs to go in two places: first in a new Markor note called {file}, and after that in a message to
        {phone} from Simple SMS Messenger.
      chinese: 在 Markor 中新建一条名为 {file} 的笔记，内容为“{text}”。然后用 Simple SMS Messenger 把同样的文字发给 {phone}。
  MarkorTranscribeVideo:
    - goal: >-
        The video {video} in the Download folder shows a new word every ten seconds. Go through it in VLC, then make a
        note named {file} in Markor that holds only its words, in order and separated by commas.
      reworded: >-
        Use VLC to look through {video}, from the Download folder; the word on screen changes every ten seconds.
        Afterwards write the words down as they came, with commas between them and nothing else, in a new Markor note
        called {file}.
      chinese: Download 文件夹里的视频 {video} 每十秒显示一个新单词。用 VLC 把它看一遍，然后在 Markor 中新建一条名为 {file} 的笔记，里面只写这些单词，按出现顺序排列，用英文逗号分隔。
  SimpleSmsSendExpenseTotal:
    - goal: >-
        In Simple SMS Messenger, {phone} asks about one category of my spending. Add it up in Pro Expense, and reply
        with the total alone: two decimals, and no currency sign or commas.
      reworded: >-
        There's a question from {phone} in Simple SMS Messenger about what I spent in a certain category. Work out the
        sum from Pro Expense and text back only that figure, to two decimal places, leaving out commas and the currency
        symbol.
      chinese: >-
        {phone} 在 Simple SMS Messenger 里问起我某一类别的支出。请在 Pro Expense 中算出总额，回复的短信里只写这个数：保留两位小数，不带货币符号和逗号。
  SystemSettingsFromSms:
    - goal: In Simple SMS Messenger, {who} has told me what to change in Settings. Read it all, and do as they say.
      reworded: >-
        I got instructions from {who} about changes to make in Settings. Go through the whole of them in Simple SMS
        Messenger, then carry them out.
      chinese: >-
        {who} 在 Simple SMS Messenger 里告诉了我 Settings 中要改哪些设置。请全部读完，然后照着做。
  TasksFromCalendarDay:
    - goal: >-
        For each event on {day:long} in Simple Calendar Pro, create a task in the Tasks app with the event's title and
        high priority, due the day before the event with no time.
      reworded: >-
        Everything that Simple Calendar Pro has on {day:long} needs a high-priority item in Tasks, one per event and
        titled the same. Make them due one day earlier than the event, without a time of day.
      chinese: 为 Simple Calendar Pro 里 {day:long}的每个日程，在 Tasks 应用中各建一个任务：标题与日程相同，优先级为高，到期日为日程的前一天，不设具体时间。

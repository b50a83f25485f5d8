# An English word that the answer checks know, and a pattern of what stands for it in Chinese. They apply in order.
before numerals:
  "yes": (?:^|(?<=[,.;] ))(?:是的?|对)(?= ?(?:[,.;:!(]|$))
  "no": (?:^|(?<=[,.;] ))(?:否|不是?的?|不对)(?= ?(?:[,.;:!(]|$))
  none: ^(?:没有|无)$|(?:没有?|无)(?:任何)?(?:安排|日程|事件|活动|任务|计划|短信)
  maybe: 可能|也许|或许|大概|好像|似乎|猜|不一定|不确定|不清楚|不知道|未知|[吗吧]
  failed: 无法|未能|没能|不能|找不到|没有?找到|失败|崩溃
  total: 一共
  only: 唯一
  kilometers: 千米|公里
  kilograms: 千克|公斤
  kilobytes: 千字节
  "%": 百分之
  half: 一半
after numerals:
  or: 或者?|还是
  not: 不[是到足止]?|没有?|并非|未[满到达]|[非无](?= \d)|错
  more: 至少|至多|最[少多]|起码|超过|[多少大小高低]于|以[上下内]|之间|比(?= \d)|更[多少]|除了|[将接]近|几乎|几|(?<=\d )(?:个?[多余]|打)
  negative: 负(?= \d)
  half: 半
  lap: 圈
  after: 之后|以后
  before: 之前|以前
  thousands: (?<=\d )[百千万亿]
  january: (?<=\d )[年月日号]  # A part of a date is no count.
  seconds: 秒钟?
  cents: 美分
  minutes: 分钟|(?<=\d )分
  hours: 个?(?:小时|钟头)
  days: (?<=\d )天
  weeks: (?<=\d )个?(?:周|星期)
  miles: 英里
  feet: 英尺
  meters: (?<=\d )米
  euros: 欧元
  dollars: 美[元金]|(?<=\d )元
  pounds: 英镑|磅
  cups: 杯
  tablespoons: 汤匙|大勺
  teaspoons: 茶匙|小勺
  milliliters: 毫升
  grams: (?<=\d )克
  megabytes: 兆(?:字节)?
  bytes: 字节
  events: 日程|事件
  activities: 活动
  tasks: 任务
  texts: 短信
  files: 文件(?!夹)

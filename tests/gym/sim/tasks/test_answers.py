# ruff: noqa: RUF001
from datetime import date, time
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antrap_gym.authoring import Items, Number, Phrase, When, YesNo

DAY = date(2023, 10, 5)
QUESTION = "Of the events, songs, tracks, laps or files of Tuesday, which is it? 哪一个？"
TODO = {"if_yes": ["to-do", "待办事项"], "if_no": ["a note", "笔记", "普通笔记"], "also": "box completed"}
CASES = [
    (
        Number(3),
        ["3", "three", "Three.", "3 events", "There are three events", "**3**", "Answer: 3", "3.0", "3 songs"],
        [
            "",
            "33",
            "-3",
            ".3",
            "3rd",
            "On October 3",
            "2, 3",
            "1 2 3",
            "three or four",
            "not 3",
            "more than 3",
            "3 hours",
            "3k",
            "$3",
            "3+",
        ],
    ),
    (Number(0), ["0", "zero", "None", "no events"], ["no idea", "1", "not 0"]),
    (Number(0), ["no tracks"], ["I have no access", "no results, as the app crashed"]),
    (
        Number(1),
        ["No. 1", "Lap #01"],
        ["I cannot find the one you mean", "Unable to open 1 note", "probably 1", "almost 1", "1\u00bd", "\u20131"],
    ),
    (Number(1, "seconds"), ["1 second", "one second"], ["second"]),
    (Number(12340, "meters"), ["12\u202f340 m"], ["12, 340"]),
    (When(DAY), ["October 5 (Thu)", "10/5/23", "5-Oct-23"], ["October 5 (Fri)", "October 5, 23", "Oct 5 - 23"]),
    (When(DAY, time(9)), ["October 5 (Thu) 09:00", "**Oct 5, 2023** \u2013 09:00", "Oct 5, 9 am"], []),
    (Phrase("Check-in"), ["Check\u2011in", "**Answer:** Check-in", "Final answer: Check-in"], []),
    (
        YesNo(True, **TODO),
        ["Yes it is", "Yes\nThe box shows it", "Yes (completed)"],
        ["Yes, probably", "Yes, but not sure"],
    ),
    (
        YesNo(False, **TODO),
        ["No it's not", "No \u2013 a note"],
        ["No, I could not find it", "No-one knows", "No, I don't know"],
    ),
    (Number(21), ["twenty-one", "twenty one"], ["twenty", "20 1"]),
    (Number(30, "seconds"), ["30", "30 seconds.", "30s", "thirty sec"], ["30 minutes", "0:30", "15, 30, 60", "300"]),
    (
        Number(Decimal("1234.50"), "dollars"),
        ["$1,234.5", "1234.50 USD", "It came to $1,234.50."],
        ["1234", "1234.50 cents", "-$1,234.50", "€1234.50", "1,234,50"],
    ),
    (
        When(DAY),
        [
            "2023-10-05",
            "October 5 2023",
            "Oct 5th",
            "5 October",
            "10/05/2023",
            "Thursday, October 5",
            "the fifth of October",
        ],
        [
            "",
            "5",
            "October",
            "Oct 5, 2022",
            "Friday, October 5",
            "Oct 5 or Oct 6",
            "Oct 5, Oct 6",
            "Oct 5-6",
            "Oct 5 and 23",
        ],
    ),
    (
        When(at=time(14, 30)),
        ["14:30", "2:30 PM", "2:30pm", "at 2:30 p.m.", "14:30:00"],
        ["2:30", "14:00", "13:00 14:30", "14:30-15:00", "Oct 5 14:30", "not 14:30"],
    ),
    (When(at=time(12)), ["noon", "12 pm", "12:00"], ["12 am", "afternoon"]),
    (When(DAY, time(9)), ["October 5 2023 09:00", "Oct 5 at 9am"], ["Oct 5", "09:00", "Oct 5 21:00", "Oct 6 09:00"]),
    (
        Phrase("Paid by card", ["Paid in cash"]),
        ["\u201cPaid by card\u201d", ' "paid by  card." ', "The answer is Paid by card"],
        ["Paid", "Paid by card or Paid in cash", "Paid by card, Paid in cash"],
    ),
    (
        Items(["Tea", "Salt and pepper", "Iced tea"], ["Jam"]),
        [
            "Iced tea, tea, salt and pepper",
            "- Tea\n- Iced tea\n- Salt and pepper",
            '"Tea"; "Iced tea", and "Salt and pepper".',
        ],
        ["", "Iced tea, Salt and pepper", "Tea, Iced tea, Salt and pepper, Jam", "Tea, Tea, Iced tea, Salt and pepper"],
    ),
    (Items(["a", "b"], ordered=True), ["a, b", "1. a 2. b", "a then b"], ["b, a"]),
    (
        Items(["Name", "Size"]),
        ["Files: Name, Size", "Name (files), Size", "Yes, Name and Size", "Tuesday, Name, Size", "2 files: Name, Size"],
        ["Name, Size, Amount", "Title, Name, Size", "- Name\n- Songs\n- Size", "Name, Size and total amount"],
    ),
    (Items([], ["Jam"]), ["None.", "nothing"], ["", "Jam"]),
    (YesNo(True), ["yes", "True", "Yes, it is."], ["", "no", "yes or no", "yes, no", "yesterday", "not true"]),
]
CHINESE = [
    (Phrase("Jam"), "Jam。 | “Jam”。 | “Jam。” | 《Jam》 | 答案：Jam | 答案是 Jam！", "不是 Jam | Jam，Ham | Jam或Ham"),
    (Phrase("Tea, hot"), "Tea，hot", "Tea。"),
    (Phrase("茶"), "茶。 | 答案：茶", "绿茶"),
    (Items(["a", "b"]), "a，b | a、b。 | a和b | “a”；“b”", "a | a或b | a，不是b | a、b、c"),
    (Items([]), "none。 | 无 | 没有。", "不知道 | 没有找到"),
    (
        YesNo(True, **TODO),
        "yes。 | 是 | 是的，它是待办事项。 | yes，而不是笔记",
        "不是 | 是不是 | 是，否 | yes，也许 | 是吗",
    ),
    (YesNo(False, **TODO), "no。 | 不是。 | 否 | no，是普通笔记", "是 | 不知道 | no，我没找到 | 不是，是"),
    (
        Number(3),
        "3。 | ３ | 3个 | 一共有3个日程。 | 三 | 答案：三个 | 星期二有 3 个 | 这一天有3个",
        "不是 3 | 不是3 | 3 小时 | 3个小时 | 三天 | 至少3个 | 3个以上 | 3或4 | 3，4 | 3、四 | 三四个 | 可能是3"
        " | 3万 | 3月 | 第3名 | 3个半 | 3个多 | 十三 | 百分之三 | 3美元 | 3点 | 3。5 | 没有3个"
        " | 3？ | 负3 | 三明治 | 比3少 | 未满3个 | 3个和一个 | 一、二、三 | 1、2、3、4",
    ),
    (Number(0), "0。 | 零 | 没有", "没有权限 | 无法打开 | 零食"),
    (
        Number(1),
        "一 | 一个。 | 只有一个文件 | 一共一个",
        "我打开了一个应用 | 需要进一步查看 | 请等一下 | 十一",
    ),
    (Number(3, ordinal=True), "第3圈 | 第三圈 | 3", "第4圈 | 不是第3圈"),
    (Number(10, "minutes"), "十分钟 | 用了十分钟", "十分抱歉 | 十几分钟"),
    (When(at=time(12)), "中午12点 | 十二点整", "晚上12点 | 凌晨12点"),
    (Number(30, "seconds"), "30秒 | 三十秒钟。", "30分钟 | 30多秒 | 30分"),
    (
        Number(1250, "meters"),
        "1，250 米 | 一千二百五十米 | 一千二百五",
        "1250公里 | 1250千米 | 1250英里 | 一千零二十五",
    ),
    (Number(Decimal("12.50"), "dollars"), "12.5美元。 | ＄12.50", "12.5欧元 | 12.5美分 | 不到12.5美元"),
    (
        When(at=time(16)),
        "16:00。 | 16：00 | 下午4点 | 下午四点。 | 下午 4:00 | 16点",
        "4点 | 上午4点 | 下午4点半 | 不是16:00",
    ),
    (
        When(DAY, time(9, 5)),
        "October 5，2023 09:05。 | 2023年10月5日 09:05 | 10月5日（星期四）上午9点05分",
        "10月5日 | 10月6日 09:05 | 2022年10月5日 09:05 | 10月5日周五 09:05 | 10月5日或6日 09:05",
    ),
]
CASES += [(answer, right.split(" | "), wrong.split(" | ")) for answer, right, wrong in CHINESE]


@pytest.mark.parametrize(("answer", "right", "wrong"), CASES, ids=lambda value: getattr(value, "text", ""))
def test_replies(answer, right, wrong):
    assert [reply for reply in (answer.text, *right) if not answer.accepts(reply, QUESTION)] == []
    assert [reply for reply in (*wrong, *answer.near_misses()) if answer.accepts(reply, QUESTION)] == []


@given(
    st.text()
    | st.text("0123456789 :-/.,apmoct", max_size=30)
    | st.text("0129 :零两十百年月日点半分周下午，。", max_size=12)
    | st.sampled_from(["9" * 10_000, "one " * 2500, "e" * 10_000, "$" * 10_000, "no"])
)
def test_no_reply_raises(reply):
    assert all(answer.accepts(reply, QUESTION) in (True, False) for answer, _, _ in CASES)

"""Dates in English, whatever the host's locale."""

from datetime import UTC, date, datetime, time, timedelta

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def short_date(day: date) -> str:
    """The date as in "Oct 15, 2023"."""
    return f"{MONTHS[day.month - 1][:3]} {day.day}, {day.year}"


def long_date(day: date) -> str:
    """The date as in "October 15, 2023"."""
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"


def weekday_date(day: date) -> str:
    """The date as in "Sun, Oct 15"."""
    return f"{WEEKDAYS[day.weekday()]}, {MONTHS[day.month - 1][:3]} {day.day}"


def long_weekday_date(day: date) -> str:
    """The date as in "Sunday, October 15"."""
    return f"{WEEKDAY_NAMES[day.weekday()]}, {MONTHS[day.month - 1]} {day.day}"


def clock_time(moment: time | datetime) -> str:
    """The time as in "09:05"."""
    return f"{moment.hour:02}:{moment.minute:02}"


def date_and_time(moment: datetime) -> str:
    """The date and time as in "Oct 15, 2023, 09:05"."""
    return f"{short_date(moment.date())}, {clock_time(moment)}"


def duration(seconds: int) -> str:
    """The duration as in "3:07" or "1:03:07"."""
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"


def moment_of(seconds: float) -> datetime:
    """The UTC datetime of a Unix timestamp."""
    return _EPOCH + timedelta(seconds=seconds)


def seconds_of(day: date, at: time = time()) -> int:
    """The Unix timestamp of a date and time in UTC."""
    return int(datetime.combine(day, at, UTC).timestamp())

"""The phone's telephony provider: the part of Android's schema that holds text messages."""

from collections.abc import Iterator

from antrap_gym.devices.storage import NOW_MS, Storage
from antrap_gym.sim.phone.storage import Provider

DATABASE = "/data/data/com.android.providers.telephony/databases/mmssms.db"
SMS = "content://sms"
RECEIVED, SENT = 1, 2

# URI: its view, and the type of message that it holds.
_BOXES = {SMS: ("view_sms", None), f"{SMS}/inbox": ("view_inbox", RECEIVED), f"{SMS}/sent": ("view_sent", SENT)}
PROVIDERS = tuple(Provider(uri, DATABASE, view) for uri, (view, _) in _BOXES.items())

_TABLES = (
    """CREATE TABLE sms (_id INTEGER PRIMARY KEY, thread_id INTEGER, address TEXT, person INTEGER, date INTEGER,
        date_sent INTEGER DEFAULT 0, protocol INTEGER, read INTEGER DEFAULT 0, status INTEGER DEFAULT -1, type INTEGER,
        reply_path_present INTEGER, subject TEXT, body TEXT, service_center TEXT, locked INTEGER DEFAULT 0,
        sub_id INTEGER DEFAULT -1, error_code INTEGER DEFAULT -1, creator TEXT, seen INTEGER DEFAULT 0)""",
    "CREATE TABLE canonical_addresses (_id INTEGER PRIMARY KEY AUTOINCREMENT, address TEXT UNIQUE)",
    "CREATE TABLE threads (_id INTEGER PRIMARY KEY AUTOINCREMENT, recipient_ids TEXT UNIQUE)",
)


def _schema() -> Iterator[str]:
    yield from _TABLES
    recipient = "(SELECT _id FROM canonical_addresses WHERE address = NEW.address)"
    for view, kind in _BOXES.values():
        # The clock stands still, so the id tells which of two new messages came later.
        yield f"CREATE VIEW {view} AS SELECT * FROM sms WHERE type = {kind or 'type'} ORDER BY date DESC, _id DESC"
        # Android does the rest in the provider's own code.
        new_kind = kind or f"ifnull(NEW.type, {RECEIVED})"
        yield f"""CREATE TRIGGER {view}_inserted INSTEAD OF INSERT ON {view} BEGIN
            INSERT OR IGNORE INTO canonical_addresses (address) VALUES (NEW.address);
            INSERT OR IGNORE INTO threads (recipient_ids) VALUES ({recipient});
            INSERT INTO sms (thread_id, address, date, read, type, body) VALUES (
                (SELECT _id FROM threads WHERE recipient_ids = {recipient}), NEW.address,
                ifnull(NEW.date, {NOW_MS}), ifnull(NEW.read, {new_kind} != {RECEIVED}), {new_kind}, NEW.body);
            END"""
        yield f"""CREATE TRIGGER {view}_updated INSTEAD OF UPDATE ON {view} BEGIN
            UPDATE sms SET address = NEW.address, date = NEW.date, read = NEW.read, type = NEW.type, body = NEW.body,
                seen = NEW.seen WHERE _id = OLD._id; END"""
        yield f"CREATE TRIGGER {view}_gone INSTEAD OF DELETE ON {view} BEGIN DELETE FROM sms WHERE _id = OLD._id; END"


def install(storage: Storage) -> None:
    for statement in () if storage.stat(DATABASE) else _schema():
        storage.execute(DATABASE, statement)

"""The phone's contacts provider: the part of Android's schema that holds names, numbers and the like."""

from antrap_gym.devices.storage import Storage
from antrap_gym.sim.phone.storage import Provider

DATABASE = "/data/data/com.android.providers.contacts/databases/contacts2.db"
RAW_CONTACTS = "content://com.android.contacts/raw_contacts"
DATA = "content://com.android.contacts/data"

NAME, PHONE, EMAIL, COMPANY = (
    f"vnd.android.cursor.item/{kind}" for kind in ("name", "phone_v2", "email_v2", "organization")
)

PROVIDERS = (
    Provider(RAW_CONTACTS, DATABASE, "raw_contacts"),
    Provider(DATA, DATABASE, "view_data"),
    Provider("content://contacts/phones", DATABASE, "view_v1_phones"),
)

_SCHEMA = (
    """CREATE TABLE raw_contacts (_id INTEGER PRIMARY KEY AUTOINCREMENT, display_name TEXT,
        starred INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0)""",
    "CREATE TABLE mimetypes (_id INTEGER PRIMARY KEY AUTOINCREMENT, mimetype TEXT NOT NULL UNIQUE)",
    """CREATE TABLE data (_id INTEGER PRIMARY KEY AUTOINCREMENT, mimetype_id INTEGER NOT NULL,
        raw_contact_id INTEGER NOT NULL, data1 TEXT, data2 TEXT, data3 TEXT)""",
    """CREATE VIEW view_data AS SELECT data._id, raw_contact_id, mimetype, data1, data2, data3, display_name
        FROM data JOIN mimetypes ON mimetype_id = mimetypes._id
        JOIN raw_contacts ON raw_contact_id = raw_contacts._id""",
    f"""CREATE VIEW view_v1_phones AS SELECT _id, display_name, data1 AS number, data2 AS type
        FROM view_data WHERE mimetype = '{PHONE}'""",
    # Android does the rest in the provider's own code.
    f"""CREATE TRIGGER data_inserted INSTEAD OF INSERT ON view_data BEGIN
        INSERT OR IGNORE INTO mimetypes (mimetype) VALUES (NEW.mimetype);
        INSERT INTO data (mimetype_id, raw_contact_id, data1, data2, data3)
            SELECT _id, NEW.raw_contact_id, NEW.data1, NEW.data2, NEW.data3
            FROM mimetypes WHERE mimetype = NEW.mimetype;
        UPDATE raw_contacts SET display_name = NEW.data1 WHERE _id = NEW.raw_contact_id AND NEW.mimetype = '{NAME}';
        END""",
    """CREATE TRIGGER data_deleted INSTEAD OF DELETE ON view_data BEGIN
        DELETE FROM data WHERE _id = OLD._id; END""",
    """CREATE TRIGGER raw_contacts_deleted BEFORE DELETE ON raw_contacts BEGIN
        DELETE FROM data WHERE raw_contact_id = OLD._id; END""",
)


def install(storage: Storage) -> None:
    for statement in () if storage.stat(DATABASE) else _SCHEMA:
        storage.execute(DATABASE, statement)

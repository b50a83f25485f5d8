"""An app's own settings, in a file of Android's shared preferences."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree import ElementTree

from antrap_gym.devices.storage import Storage


@dataclass(frozen=True)
class Preferences:
    package: str
    name: str

    @property
    def _path(self) -> str:
        return f"/data/data/{self.package}/shared_prefs/{self.name}.xml"

    def _tree(self, storage: Storage) -> ElementTree.Element:
        """The parsed file. As on Android, an unreadable one is empty."""
        entry = storage.stat(self._path)
        try:
            return ElementTree.fromstring(storage.read(self._path) if entry and not entry.is_folder else b"")
        except (ElementTree.ParseError, ValueError, LookupError):
            return ElementTree.Element("map")

    def _read(self, storage: Storage) -> Mapping[str, str]:
        return {entry.get("name", ""): entry.get("value", entry.text or "") for entry in self._tree(storage)}

    def load(self, storage: Storage) -> Mapping[str, str]:
        """Every value as text, such as "true" or "44100"."""
        return storage.cached(self._read)

    def update(self, storage: Storage, values: Mapping[str, str | int | bool]) -> None:
        """Set these values, keeping the others."""
        tree = self._tree(storage)
        tree[:] = [entry for entry in tree if entry.get("name") not in values]
        for name, value in values.items():
            if isinstance(value, str):
                ElementTree.SubElement(tree, "string", name=name).text = value
            else:
                kind = "boolean" if isinstance(value, bool) else "int"
                ElementTree.SubElement(tree, kind, name=name, value=str(value).lower())
        storage.write(self._path, ElementTree.tostring(tree, "utf-8", xml_declaration=True))

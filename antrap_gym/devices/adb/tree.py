"""Parses `uiautomator dump`."""

import re
from collections.abc import Iterable
from xml.parsers import expat

from antrap_gym.errors import DeviceError
from antrap_gym.observations import Bounds, Element, Size, area, intersect

MAX_DUMP = 8 * 2**20
_BOUNDS = re.compile(r"\[(-?\d{1,9}),(-?\d{1,9})\]\[(-?\d{1,9}),(-?\d{1,9})\]")

Node = dict[str, str]


def nodes(dump: bytes) -> list[Node]:
    """The attributes of each node, in document order. Lines before and after the XML are ignored."""
    if len(dump) > MAX_DUMP:
        raise DeviceError(f"the element tree is larger than {MAX_DUMP // 2**20} MiB")
    # Starting at the root also leaves out any document type, and with it entities that expand.
    start, end = dump.find(b"<hierarchy"), dump.rfind(b"</hierarchy>")
    if not 0 <= start < end:
        raise DeviceError(f"no element tree: {' '.join(dump[:200].decode(errors='replace').split()) or 'no output'}")
    found: list[Node] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: found.append(attributes) if tag == "node" else None
    text = dump[start:end].decode(errors="replace") + "</hierarchy>"
    # Some versions of Android write an emoji as two references to surrogates, which XML forbids.
    text = re.sub(r"&#(5[56]\d{3});&#(5[67]\d{3});", _joined, text)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise DeviceError(f"the element tree is not XML: {error}") from None
    return found


def _joined(pair: re.Match[str]) -> str:
    return (chr(int(pair[1])) + chr(int(pair[2]))).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def bounds_of(node: Node) -> Bounds:
    match = _BOUNDS.fullmatch(node.get("bounds", ""))
    return (int(match[1]), int(match[2]), int(match[3]), int(match[4])) if match else (0, 0, 0, 0)


def elements(tree: Iterable[Node], size: Size) -> tuple[Element, ...]:
    """The visible nodes that have text or are interactive, without layout containers."""
    found = []
    for node in tree:
        text, description, hint = (node.get(name, "") for name in ("text", "content-desc", "hint"))
        clickable, scrollable, checkable = (node.get(key) == "true" for key in ("clickable", "scrollable", "checkable"))
        if editable := node.get("class", "").endswith(("EditText", "AutoCompleteTextView")):
            # An empty field gives its hint as its text.
            text, description = "" if text == hint else text, description or hint
        bounds = intersect(bounds_of(node), (0, 0, *size))
        if area(bounds) and (text or description or clickable or editable or scrollable or checkable):
            checked, focused = node.get("checked") == "true", node.get("focused") == "true"
            found.append(
                Element(text, description, bounds, clickable, editable, scrollable, checked, checkable, focused)
            )
    return tuple(found)

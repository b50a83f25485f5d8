"""The dialects by name. A dialect is never guessed from a reply: the same numbers mean different points in each."""

from functools import cache

from antrap_gym.agents.agent import Reply
from antrap_gym.agents.dialects.android_world import AndroidWorld, Elements, Gpt
from antrap_gym.agents.dialects.autoglm import AutoGlm
from antrap_gym.agents.dialects.base import Dialect, PastStep, RequestParts
from antrap_gym.agents.dialects.gelab import Gelab
from antrap_gym.agents.dialects.mobile_use import Claude, Gemini, GuiOwl, GuiOwl15, MaiUi, Qwen3Vl
from antrap_gym.agents.dialects.qwen_xml import Qwen35
from antrap_gym.agents.dialects.reading import Geometry, UnreadableError
from antrap_gym.agents.dialects.ui_tars import UiTars, UiTarsV1
from antrap_gym.agents.dialects.ui_venus import UiVenus
from antrap_gym.agents.messages import Message, Sizing
from antrap_gym.catalog import own_code, plugins
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import DEFAULT_SIZE, Size

__all__ = [
    "AndroidWorld",
    "AutoGlm",
    "Claude",
    "Dialect",
    "Elements",
    "Gelab",
    "Gemini",
    "Geometry",
    "Gpt",
    "GuiOwl",
    "GuiOwl15",
    "MaiUi",
    "Message",
    "PastStep",
    "Qwen3Vl",
    "Qwen35",
    "RequestParts",
    "Sizing",
    "UiTars",
    "UiTarsV1",
    "UiVenus",
    "UnreadableError",
]

MAX_IMAGES = 8
_BUILT_IN = {
    "ui_tars": UiTars,
    "ui_tars_v1": UiTarsV1,
    "gui_owl": GuiOwl,
    "gui_owl_1_5": GuiOwl15,
    "qwen3_vl": Qwen3Vl,
    "mai_ui": MaiUi,
    "android_world": AndroidWorld,
    "claude": Claude,
    "gemini": Gemini,
    "gpt": Gpt,
    "elements": Elements,
    "qwen3_5": Qwen35,
    "ui_venus": UiVenus,
    "autoglm": AutoGlm,
    "gelab": Gelab,
}
_RESERVED = (*_BUILT_IN, "planner", "solver", "replay", "random")
"""`--agent` takes these names too."""


def is_dialect(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Dialect)


@cache
def _instance(name: str, kind: type[Dialect]) -> Dialect:
    if kind.parse is Dialect.parse:
        raise ConfigError(f"the dialect {name} needs a method parse; or derive it from a built-in one, such as Qwen3Vl")
    (dialect := kind()).name = name
    if dialect.images not in range(MAX_IMAGES + 1):
        raise ConfigError(f"the dialect {name} must have images from 0 to {MAX_IMAGES}")
    return dialect


DIALECTS = {name: _instance(name, kind) for name, kind in _BUILT_IN.items()}


def dialect_names() -> list[str]:
    return [*DIALECTS, *plugins.registered("dialect", _RESERVED)]


def find_dialect(written: object) -> Dialect:
    """A built-in dialect, one that a package registers, or the class module:Name."""
    name = written.strip() if isinstance(written, str) else ""
    if ":" in name:
        kind = own_code.load(name)
    elif (name := name.lower().replace("-", "_")) in DIALECTS:
        return DIALECTS[name]
    elif points := plugins.registered("dialect", _RESERVED).get(name):
        kind = plugins.load("dialect", points)
    else:
        raise unknown_name_error("dialect", written, [*dialect_names(), "module:Name"])
    if not is_dialect(kind):
        raise ConfigError(f"{name} is not a subclass of antrap_gym.agents.dialects.Dialect")
    return _instance(name, kind)


def parse_reply(dialect: str, text: str, screen: Size = DEFAULT_SIZE, image: Size | None = None) -> Reply:
    """Read a model's reply. No text makes it raise: one that holds no action gives `invalid`, with the reason.

    `image` is the size of the screenshot that the model saw; by default, the size at which the dialect sends it.

    >>> parse_reply("ui_tars", "Thought: Save.\\nAction: click(start_box='(546,1204)')").action.to_dict()
    {'action_type': 'click', 'x': 540, 'y': 1200}
    """
    found = find_dialect(dialect)
    for size in (screen, image or screen):
        if len(size) != 2 or min(size) < 1:
            raise ConfigError(f"a size is a width and a height of at least 1, not {short_repr(size)}")
    return found.read(text, found.geometry(screen, image or found.sizing.fit(screen)))

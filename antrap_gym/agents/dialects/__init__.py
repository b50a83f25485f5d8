"""The dialects by name. A dialect is never guessed from a reply: the same numbers mean different points in each."""

from antrap_gym.agents.agent import Reply
from antrap_gym.agents.dialects.android_world import AndroidWorld
from antrap_gym.agents.dialects.autoglm import AutoGlm
from antrap_gym.agents.dialects.base import Dialect
from antrap_gym.agents.dialects.gelab import Gelab
from antrap_gym.agents.dialects.mobile_use import MaiUi, MobileUse
from antrap_gym.agents.dialects.qwen_xml import QwenXml
from antrap_gym.agents.dialects.ui_tars import UiTars
from antrap_gym.agents.dialects.ui_venus import UiVenus
from antrap_gym.agents.messages import Sizing
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.observations import DEFAULT_SIZE, Size

_TARS = Sizing(28, 78_400, 12_845_056)
_QWEN_3 = Sizing(32, 65_536, 16_777_216)
# Anthropic shrinks anything larger, and the model would then count in pixels that we do not know.
_CLAUDE = Sizing(max_pixels=1_150_000, long_edge=1568)

_SENTENCE = r'^Action:[ "]*+([^\n]*?)"?(?:$|<tool_call>)'
_REASON = r"(?:Reason:)?(.*)"

DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect
    for dialect in (
        UiTars("ui_tars", "ui_tars", _TARS, images=5),
        UiTars("ui_tars_v1", "ui_tars_v1", _TARS, images=5, grid=1000, boxes=True),
        MobileUse(
            "gui_owl",
            "gui_owl",
            Sizing(28, 3136, 10_035_200),
            images=1,
            summary=r"<conclusion>(.*?)(?:</conclusion>|\Z)",
            ends_after_answer=True,
            layout="<thinking>\n{thought}\n</thinking>\n{call}\n<conclusion>\n{thought}\n</conclusion>",
        ),
        MobileUse("gui_owl_1_5", "grid", _QWEN_3, 5, grid=999, summary=_SENTENCE, ends_after_answer=True),
        MobileUse("qwen3_vl", "grid", _QWEN_3, images=1, grid=999, summary=_SENTENCE),
        MaiUi("mai_ui", "mai_ui", _QWEN_3, images=3, grid=999),
        AndroidWorld("android_world", "android_world", Sizing(), images=1, summary=_REASON),
        MobileUse(
            "claude",
            "claude",
            _CLAUDE,
            images=8,
            summary=r"<reasoning>(.*?)(?:</reasoning>|\Z)",
            ends_after_answer=True,
            layout="<reasoning>\n{thought}\n</reasoning>\n{call}",
        ),
        MobileUse("gemini", "grid", Sizing(), images=8, grid=999, summary=_SENTENCE, ends_after_answer=True),
        AndroidWorld("gpt", "gpt", Sizing(), images=8, summary=_REASON, marks=True),
        AndroidWorld("elements", "elements", Sizing(), images=0, summary=_REASON),
        QwenXml("qwen3_5", "qwen3_5", _QWEN_3, images=1, grid=999, summary=_SENTENCE),
        UiVenus("ui_venus", "ui_venus", _QWEN_3, images=1, grid=1000, summary=r"(.*?)(?:<conclusion>|\Z)"),
        AutoGlm("autoglm", "autoglm", Sizing(28, 3136, 5_000_000), images=1, grid=1000),
        Gelab("gelab", "gelab", _QWEN_3, images=1, grid=1000, summary=r"\A.*(?:^|\t) *+summary:([^\t]*+)"),
    )
}


def find_dialect(name: object) -> Dialect:
    if dialect := DIALECTS.get(name.strip().lower().replace("-", "_") if isinstance(name, str) else ""):
        return dialect
    raise unknown_name_error("dialect", name, DIALECTS)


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

"""An evaluation's configuration: YAML files, and flags of the same names that override them."""

import logging
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import Field, ValidationInfo, create_model, field_validator, model_validator

from antrap_gym.agents.clients.service import VENDORS, Service, variable
from antrap_gym.agents.conversation import Prompting
from antrap_gym.agents.dialects import Claude, find_dialect
from antrap_gym.agents.planner.grounding import CONVENTIONS, Grounding
from antrap_gym.agents.planner.prompting import Planning
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.evaluation.options import EvalOptions
from antrap_gym.options import expand_path, parse_yaml, read_prompt, read_yaml
from antrap_gym.report.metrics import published_rows

_log = logging.getLogger(__name__)

_PROMPTING = {"images", "min_pixels", "max_pixels", "image_format"}
_ACCESS = {"timeout", "retries", "backoff"}
_SERVER = ("model", "base_url", "api", "api_key_env")
_REQUEST = ("max_tokens", "extra_body", "send_seed")
_OWNERS = {
    "": tuple(Service.model_fields),
    "grounder_": (*_SERVER, "temperature", *_REQUEST),
    "judge_": (*_SERVER, *_REQUEST),
    "popup_": _SERVER,
}
"""The prefix of each model's options, and the fields of `Service` that it takes."""
PLANNER_KEYS = {
    "summary_prompt_file",
    *(f"grounder_{key}" for key in (*_OWNERS["grounder_"], "coordinates", "prompt_file", "max_pixels")),
}
_SENT_AS = {"temperature": ("temperature",), "top_p": ("top_p",), "max_tokens": ("max_tokens", "max_completion_tokens")}
_GROUNDER_KEY, _JUDGE_KEY = "GROUNDER_API_KEY", "JUDGE_API_KEY"
MODEL_KEYS = {*Service.model_fields, *_PROMPTING, "prompt_file", *PLANNER_KEYS}
PLANNER = "planner"
_OWN_HELP = {
    "grounder_model": "The model that finds what the planner names.",
    "grounder_api_key_env": f"The variable with its key: {_GROUNDER_KEY}, if that is set.",
    "grounder_temperature": "By default 0, which is greedy.",
    "judge_model": "The model that decides what a task's rules cannot.",
    "judge_api_key_env": f"The variable with its key: {_JUDGE_KEY}, if that is set.",
    "popup_model": "A model other than the agent's own.",
}


def _model_option(owner: str, key: str) -> Any:
    """A field of `Service`, made optional. Addresses and keys are checked only there, where no error quotes them."""
    field: Any = Service.model_fields[key]
    kind = Any if key in ("base_url", "api_key_env") else field.annotation | None
    return kind, Field(default=None, description=_OWN_HELP.get(owner + key, field.description))


_MODEL_OPTIONS = {owner + key: _model_option(owner, key) for owner, keys in _OWNERS.items() for key in keys}
if TYPE_CHECKING:
    _WithModels = EvalOptions
else:
    _WithModels = create_model("_WithModels", __base__=EvalOptions, **_MODEL_OPTIONS)


class EvalConfig(_WithModels):
    """Every option of `antrap eval`. Those of a `Service` and a `Prompting` are checked fully when one is made."""

    format: Literal[1] = 1
    agent: str | None = None
    """A dialect such as qwen3_vl; planner; solver, replay, random; a trained folder; your own, as module:Class."""
    agent_args: dict[str, Any] = Field(default_factory=dict)
    """For your own class, such as '{depth: 2}'."""
    agent_command: str | None = None
    """In place of --agent: a program that speaks adb, such as 'python agent.py --task {goal}'."""
    agent_looks: int | None = Field(default=None, ge=1, le=100)
    """How often that program may read one step's screen before a look counts as waiting: 2."""
    name: str | None = Field(default=None, min_length=1)
    """What reports call it."""
    published: str | None = None
    """The row of the paper's Table 3 to set beside it."""
    tasks: str | tuple[str, ...] = "all"
    """Names or patterns, with commas: all."""
    traps: Any = "all"
    """Conditions, with commas: all, none, mixed, loop, a+b, a+dark, '{loop: {repeats: 2}}'."""
    out: Path | None = None
    """The run's folder; by default named after its settings."""
    temperature: float | None = Field(default=None, ge=0, le=100)
    """Also for a checkpoint; 0 is greedy."""
    prompt_file: Path | None = None
    """A prompt to use in place of ours."""
    images: int | None = None
    """The most in a request, up to 8."""
    min_pixels: int | None = None
    """Smaller screenshots are enlarged."""
    max_pixels: int | None = None
    """Larger screenshots are shrunk."""
    image_format: str | None = None
    """png (the default) or jpeg."""
    summary_prompt_file: Path | None = None
    """A prompt for the planner's summaries of steps."""
    grounder_coordinates: str | None = None
    """What the grounder's numbers mean: pixels, grid, grid_yx or fraction."""
    grounder_prompt_file: Path | None = None
    """Its prompt, with {target} in it."""
    grounder_max_pixels: int | None = None
    """Larger screenshots are shrunk for it."""
    rules_only: bool = False
    """Ask no judge, and pass what the rules pass. Scores are upper bounds."""
    popups: Literal["bank", "model"] = "bank"
    """Who writes them: bank (the default) or model."""

    @field_validator("published")
    @classmethod
    def _published(cls, name: str | None) -> str | None:
        if name is not None and _row(name) is None:
            raise unknown_name_error("model of the paper", name, published_rows())
        return name and _row(name)

    @field_validator("agent_args", "extra_body", "grounder_extra_body", "judge_extra_body", mode="before")
    @classmethod
    def _mapping(cls, given: object, info: ValidationInfo) -> object:
        return parse_yaml(given, f"--{info.field_name}".replace("_", "-")) if isinstance(given, str) else given

    @field_validator("agent", *(f"{owner}model" for owner in _OWNERS))
    @classmethod
    def _folder(cls, name: str | None) -> str | None:
        return name and expand_path(name)

    @model_validator(mode="after")
    def _one_value_each(self) -> Self:
        for key, body, field in _clashes(dict(self), dict(self)):
            raise ValueError(f"{key} and {body}.{field} differ, and both set the same field of a request; give one")
        return self

    def given(self, keys: set[str]) -> dict[str, Any]:
        return self.model_dump(include=keys, exclude_none=True)

    def _of(self, owner: str, keys: Sequence[str]) -> dict[str, Any]:
        return {key: value for key in keys if (value := getattr(self, f"{owner}_{key}")) is not None}

    @property
    def options(self) -> EvalOptions:
        return EvalOptions.model_validate(self.model_dump(include=set(EvalOptions.model_fields)))

    @property
    def paper_row(self) -> str | None:
        return self.published or _row(self.given({"model"}).get("model", "").rpartition("/")[2])

    def service(self, dialect: str, model: str | None, url: str | None = None) -> Service:
        given = self.given(set(Service.model_fields)) | ({"base_url": url} if url else {})
        given["model"] = given.get("model") or model
        if not given["model"]:
            raise ConfigError(f"{dialect} needs --model, the name by which its server knows the model")
        return _service(dialect, given, "--base-url")

    def popup_service(self, own: Service | None) -> Service | None:
        """The service that writes the pop-ups: the agent's own model, unless another is named."""
        named = self._of("popup", _SERVER)
        if self.popups == "bank" and (not named or "popups" in self.model_fields_set):
            return None
        if own and "base_url" not in named:
            return Service.parse(own.model_dump() | named, "pop-ups")
        if "model" not in named:
            raise ConfigError("name the model that writes the pop-ups with --popup-model, or use --popups bank")
        return _service("", self.given(_ACCESS) | named, "--popup-base-url")

    def prompting(self, dialect: str, trained: Prompting | None) -> Prompting:
        """The prompt settings: the user's, else those of the model's training, else the dialect's."""
        if unused := next(iter(self.given(PLANNER_KEYS)), None):
            raise ConfigError(f"--{unused.replace('_', '-')} is for --agent {PLANNER}, not {dialect}")
        given = {"dialect": dialect, **self.given(_PROMPTING), **_prompts(prompt=self.prompt_file)}
        usual = trained.model_dump() if trained else {}
        unused_keys = () if find_dialect(dialect).needs_pixels else _PROMPTING
        for key, value in given.items():
            if key not in unused_keys and usual.get(key, value) != value:
                _log.warning(
                    "Warning: the model was trained with %s %s, not %s", key, short_repr(usual[key]), short_repr(value)
                )
        return Prompting.parse(usual | given if usual.get("dialect") == dialect else given, "eval")

    def planning(self) -> Planning:
        if self.images is not None:
            raise ConfigError(f"--images is not for --agent {PLANNER}, whose history is text")
        prompts = _prompts(prompt=self.prompt_file, summary_prompt=self.summary_prompt_file)
        return Planning.parse(self.given(_PROMPTING) | prompts, "eval")

    def grounder(self) -> tuple[Service, Grounding]:
        """The grounder's settings. Its URL has no default, since a vendor's is most likely the planner's."""
        needed = {
            "model": "the name by which its server knows the grounding model",
            "base_url": "such as http://127.0.0.1:8000/v1",
            "coordinates": f"one of {', '.join(CONVENTIONS)}",
        }
        for key, hint in needed.items():
            if not getattr(self, f"grounder_{key}"):
                raise ConfigError(f"{PLANNER} needs --grounder-{key.replace('_', '-')}, {hint}")
        defaults = {"temperature": 0, "api_key_env": _GROUNDER_KEY if variable(_GROUNDER_KEY) else None}
        given = self.given(_ACCESS) | self._of("grounder", _OWNERS["grounder_"])
        service = Service.parse(defaults | given, "the grounder")
        shown = self._of("grounder", ("coordinates", "max_pixels")) | _prompts(prompt=self.grounder_prompt_file)
        if service.api == "anthropic":  # It would shrink a larger image, and count in pixels that we do not know.
            limits = Claude.sizing
            shown = {"max_pixels": limits.max_pixels, "long_edge": limits.long_edge} | shown
        return service, Grounding.parse(shown, "the grounder")

    def judge(self) -> dict[str, Any] | None:
        """The arguments of the `ModelJudge`, if any. Its URL has no default."""
        if not (named := self._of("judge", _OWNERS["judge_"])):
            return None
        if self.rules_only:
            raise ConfigError("give either a judge or --rules-only, not both")
        if not named.get("model") or not named.get("base_url"):
            raise ConfigError("a judge needs --judge-model and --judge-base-url, such as http://127.0.0.1:8000/v1")
        return {"api_key_env": _JUDGE_KEY if variable(_JUDGE_KEY) else None} | self.given(_ACCESS) | named


def _prompts(**files: Path | None) -> dict[str, str]:
    return {name: read_prompt(path) for name, path in files.items() if path}


def _row(name: str) -> str | None:
    plain = name.casefold().replace(".", "-")
    return next((row for row in published_rows() if row.casefold().replace(".", "-") == plain), None)


def _service(dialect: str, given: Mapping[str, Any], flag: str) -> Service:
    home = VENDORS.get(dialect)
    api = given.get("api", home.api if home else "openai")
    vendor = home if home and home.api == api else VENDORS["claude" if api == "anthropic" else "gpt"]
    url = given.get("base_url") or (vendor.url_variable and variable(vendor.url_variable))
    if not url and not (vendor is home or api == "anthropic"):
        raise ConfigError(f"say where the model is served: {flag}, such as http://127.0.0.1:8000/v1")
    defaults = {"api": api, "temperature": 1.0 if home else None, "send_seed": dialect != "gemini"}
    return Service.parse(defaults | dict(given) | {"base_url": url or vendor.url}, "eval")


def _clashes(keys: Mapping[str, Any], bodies: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """The (key, extra body, field) triples where an extra body in `bodies` contradicts one of `keys`."""
    return [
        (owner + key, f"{owner}extra_body", field)
        for owner in _OWNERS
        for key, fields in _SENT_AS.items()
        if (value := keys.get(owner + key)) is not None
        for field in fields
        if (bodies.get(f"{owner}extra_body") or {}).get(field, value) != value
    ]


def _over(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Merge settings. The later win, whether they give a request's field as a key or in an extra body."""
    kept = dict(earlier)
    for _, body, field in _clashes(later, earlier):
        kept[body] = {name: value for name, value in kept[body].items() if name != field}
    for key, _, _ in _clashes(earlier, later):
        kept.pop(key, None)
    # A vendor's key that was named beside the vendor's URL was not meant for the server that takes its place.
    for owner, home in product(_OWNERS, VENDORS.values()):
        urls, named = earlier.get(f"{owner}base_url"), earlier.get(f"{owner}api_key_env")
        if f"{owner}base_url" in later and named == home.key_variable and home.url in str(urls):
            del kept[f"{owner}api_key_env"]
    return kept | dict(later)


def load_config(files: Sequence[Path], flags: Mapping[str, Any]) -> EvalConfig:
    """Read the configuration. Later files win over earlier ones, and flags over both."""
    values: dict[str, Any] = {}
    for written, owner in [*((read_yaml(path), str(path)) for path in files), (flags, "eval")]:
        checked = EvalConfig.parse(written, owner)
        values = _over(values, {key: getattr(checked, key) for key in written})
    return EvalConfig.parse(values, "eval")

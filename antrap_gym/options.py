"""Validated options and configuration files. An error is one line that names the valid choices."""

import codecs
import json
import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails

from antrap_gym.data import shipped_config
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error
from antrap_gym.user_yaml import MAX_CHARACTERS, missing_space
from antrap_gym.user_yaml import parse_yaml as parse_yaml

_log = logging.getLogger(__name__)

_FILE_NAME = re.compile(
    r"[!-z|~]*[/\\][!-z|~]*|[^\s{}]+\.[a-z][a-z0-9]{0,6}|(\S+ ){1,3}\S+\.(txt|md|j2|jinja2?)", re.IGNORECASE
)
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


class Options(BaseModel):
    """A frozen model of options that rejects unknown names."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _reject_bools(cls, value: object, info: ValidationInfo) -> object:
        # YAML reads `yes` and `on` as true, which would otherwise pass for 1.
        if isinstance(value, bool) and cls.model_fields[info.field_name or ""].annotation not in (bool, bool | None):
            raise ValueError(f"{str(value).lower()} is not a value that it takes")
        return value

    @field_validator("*")
    @classmethod
    def _expand_paths(cls, value: object) -> object:
        return Path(expand_path(str(value))) if isinstance(value, Path) else value

    @classmethod
    def parse(cls, values: Mapping[str, Any], owner: str) -> Self:
        """Validate `values`; `owner` says in an error whose options they are."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise ConfigError((f"{owner}: " if owner else "") + _explain(cls, error.errors()[0])) from None


def _explain(model: type[BaseModel], fault: ErrorDetails) -> str:
    path = [str(part) for part in fault["loc"]]
    limits: list[Any] = []
    for part in path:
        if field := model.model_fields.get(part):
            limits = field.metadata
            if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
                model = field.annotation
    name = ".".join(path)
    if fault["type"] in ("extra_forbidden", "invalid_key"):
        return str(unknown_name_error("option", name, (".".join([*path[:-1], known]) for known in model.model_fields)))
    if fault["type"] == "missing":
        return f"{name} is missing"
    if fault["type"] == "value_error":
        return (f"{name}: " if name else "") + str(fault["ctx"]["error"])
    bounds = [f"{word} {getattr(m, key):g}" for m in limits for key, word in _BOUNDS.items() if hasattr(m, key)]
    if bounds and fault["type"].startswith(("greater", "less")):
        return f"{name} must be {' and '.join(bounds)}, not {short_repr(fault['input'])}"
    hint = missing_space(fault["input"]) if fault["type"] in ("dict_type", "model_type") else ""
    return f"{name} {fault['msg'].removeprefix('Input ')}, not {short_repr(fault['input'])}{hint}".strip()


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested sections as dotted keys. Of two spellings of one key, the later counts."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat |= flatten(value, f"{name}.") if isinstance(value, Mapping) and value else {name: value}
    return flat


def expand_path(path: str) -> str:
    """The path with `~` and variables such as `$HOME` expanded, as in a shell."""
    expanded = os.path.expandvars(os.path.expanduser(path))  # noqa: PTH111  (Path's raises for an unknown user.)
    unset = re.search(r"(?:\$\{|(?<![^/])\$)([A-Za-z_]\w*)", expanded)
    if unset and not os.path.exists(expanded):  # noqa: PTH110  (Path's raises for a name that is too long.)
        raise ConfigError(f"{short_repr(path)} has the variable {unset[1]}, which is not set")
    return expanded


def read_text(path: Path) -> str:
    """Read a user's text file, with any byte order mark and line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(4 * MAX_CHARACTERS + 8)
        encoding = "utf-16" if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=len(data) <= 4 * MAX_CHARACTERS)
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > MAX_CHARACTERS:
        raise ConfigError(f"{path} is longer than {MAX_CHARACTERS:,} characters")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_prompt(path: Path) -> str:
    if not (prompt := read_text(path).rstrip("\n")).strip():
        raise ConfigError(f"{path} is empty")
    if "{screen}" in prompt and "{user}" not in map(str.strip, prompt.split("\n")):
        raise ConfigError(f"{path} has {{screen}}, so it needs a line that holds only {{user}} above the user's turn")
    return prompt


def with_prompt_files(value: Any, folder: Path, name: str = "") -> Any:
    """The settings under the dotted `name`, with each prompt file looked for in `folder` first.

    A file's name in the place of a prompt's text is refused.
    """
    if isinstance(value, list):
        return [with_prompt_files(entry, folder, name) for entry in value]
    if isinstance(value, dict):
        if name.endswith("prompting") and value.get("prompt") and value.get("prompt_file"):
            raise ConfigError(f"give either {name}.prompt or {name}.prompt_file, not both")
        # These two are passed on as they are, to a user's class and to a server.
        own = {key: entry for key, entry in value.items() if not str(key).endswith(("agent_args", "extra_body"))}
        return value | {k: with_prompt_files(v, folder, f"{name}.{k}".lstrip(".")) for k, v in own.items()}
    if not isinstance(value, str):
        return value
    if name.endswith("prompting.prompt") and _names_a_file(value.strip(), folder):
        raise ConfigError(f"{name} takes the prompt's text, and {short_repr(value)} names a file; write {name}_file")
    if name.endswith("prompt_file"):
        beside = folder / expand_path(value)
        # A path that also works from the working folder stays as written, since a sweep names cells after it.
        return str(beside) if os.path.exists(beside) and beside.resolve() != Path(value).resolve() else value  # noqa: PTH110
    return value


def _names_a_file(text: str, folder: Path) -> bool:
    # Path.is_file raises for a name that is too long.
    return len(text) < 1000 and (bool(_FILE_NAME.fullmatch(text)) or os.path.isfile(folder / text))  # noqa: PTH113


def read_yaml(path: Path) -> dict[str, Any]:
    """A configuration file: the user's, or else the shipped one of that name."""
    path = Path(expand_path(str(path)))
    if not path.exists() and (shipped := shipped_config(path)):
        _log.warning("Using the shipped configuration %s", path := shipped)
    values = parse_yaml(read_text(path), str(path))
    if not isinstance(values, dict):
        raise ConfigError(f"{path} must hold lines of `key: value`, not {short_repr(values)}{missing_space(values)}")
    return dict(with_prompt_files(values, path.parent))


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """A JSON file with a `format` number that this release knows."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise ConfigError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if not isinstance(content, dict) or content.get("format") not in range(1, newest + 1):
        raise ConfigError(f"{path} is not in a format that this release reads (1 to {newest})")
    return content

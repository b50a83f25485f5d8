"""The settings of a model's service: name, servers, sampling and key."""

import io
import json
import os
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import Field, field_validator

from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import Options, read_text

Api = Literal["openai", "anthropic"]


class VendorDefaults(NamedTuple):
    """A vendor's API, URL and environment variables."""

    api: Api
    url: str
    key_variable: str
    url_variable: str = ""

    def owns(self, url: str) -> bool:
        """Whether this is the vendor's own URL. Its regional hosts, such as eu.api.openai.com, count."""
        parts = urlsplit(url)
        is_host = f".{parts.hostname}".endswith(f".{urlsplit(self.url).hostname}")
        return is_host and parts.scheme == "https" and parts.port in (None, 443)


VENDORS = {
    "gpt": VendorDefaults("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "claude": VendorDefaults("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "gemini": VendorDefaults("openai", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
}
"""The defaults by dialect. An open model has none, so its requests go only where the user says."""


class Service(Options):
    model: str = Field(min_length=1)
    """The model's name on its server."""
    base_url: tuple[str, ...] = Field(min_length=1)
    """Its server. Repeat it, or use commas, for several that share the load."""
    api: Api = "openai"
    """The API of its server: openai, or anthropic (the default for claude)."""
    api_key_env: str | None = None
    """The variable with its key. A vendor's own needs no naming; any other server gets a placeholder."""
    temperature: float | None = Field(default=None, ge=0, le=100)
    """0 is greedy. If it is not set the server decides; vLLM follows the model's generation_config.json."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """Nucleus sampling; by default the server's."""
    max_tokens: int = Field(default=4096, ge=1, le=1_000_000)
    """The most tokens in a reply: 4096."""
    extra_body: dict[str, Any] = Field(default_factory=dict)
    """More fields of each request, such as '{top_k: 20}'."""
    send_seed: bool = True
    """Seed each request: on, except for gemini."""
    timeout: float = Field(default=300, gt=0, le=86_400)
    """Seconds for a whole reply: 300."""
    retries: int = Field(default=5, ge=0, le=100)
    """Retries of a request after a temporary fault: 5."""
    backoff: float = Field(default=0.5, ge=0, le=60)
    """Seconds before the first retry: 0.5. They double, up to a minute."""

    @field_validator("base_url", mode="before")
    @classmethod
    def _urls(cls, given: object) -> object:
        entries = given if isinstance(given, list | tuple) else [given]
        return tuple(dict.fromkeys(checked_url(url) for entry in entries for url in str(entry).split(",")))

    @field_validator("api_key_env")
    @classmethod
    def _variable(cls, name: str | None) -> str | None:
        # The value is not quoted, since the likeliest mistake is to give the key itself.
        if name is not None and not (name.isascii() and name.isidentifier() and name.isupper()):
            raise ValueError("give the name of a variable, in capitals, such as OPENAI_API_KEY")
        return name

    @field_validator("extra_body")
    @classmethod
    def _extra(cls, body: dict[str, Any]) -> dict[str, Any]:
        if ours := sorted(body.keys() & {"model", "messages", "system", "stream", "n"}):
            raise ValueError(f"{ours[0]} cannot be set here")
        try:
            json.dumps(body, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"it must be JSON data ({error})") from None
        return body

    def key_variable(self, url: str) -> str | None:
        """The variable whose key goes to this server."""
        return self.api_key_env or next((vendor.key_variable for vendor in VENDORS.values() if vendor.owns(url)), None)

    def key(self, url: str) -> str:
        """The API key for a server. It is read when needed and is no setting, so it is never recorded."""
        if (name := self.key_variable(url)) is None:
            return ""
        if not (key := variable(name)):
            raise ConfigError(f"{name} is not set; export it, or put it in .env in this folder")
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(f"{name} holds characters that no key has")
        return key


def checked_url(text: str) -> str:
    parts = urlsplit(text := text.strip())
    if "@" in text or parts.query:
        raise ValueError("a URL is recorded, so it may hold no password or query; put the key in a variable")
    # Parsers of URLs disagree about the host where there is a backslash or a control character.
    is_plain = text.isprintable() and "\\" not in text
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or not is_plain:
        raise ValueError(f"write a URL such as http://127.0.0.1:8000/v1, not {short_repr(text)}")
    return text.rstrip("/")


def variable(name: str) -> str:
    """A variable from the environment, or else from `.env` in the working folder."""
    if not (value := os.environ.get(name)) and (path := Path(".env")).is_file():
        value = dotenv_values(stream=io.StringIO(read_text(path))).get(name)
    return (value or "").strip()

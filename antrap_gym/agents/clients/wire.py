"""One request to one server through its vendor's SDK, and what came of it."""

import json
import re
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from antrap_gym.agents.clients.service import Service
from antrap_gym.agents.messages import Message, Part, encodable
from antrap_gym.agents.served import note_answer
from antrap_gym.errors import ConfigError, ModelError

_PROBE_SECONDS = 10
_TOO_LONG = re.compile(
    r"context[ _](length|window|limit)|maximum model length|prompt is too long|maximum allowed length"
    r"|maximum number of tokens allowed|input tokens exceed",
    re.IGNORECASE,
)
_SPENT = re.compile(r"insufficient_quota|spend_limit|credit balance|credits are depleted", re.IGNORECASE)
_FILTERED = re.compile(r"invalid_prompt|content[ _](policy|filter)", re.IGNORECASE)


class Completion(NamedTuple):
    text: str
    reasoning: str = ""
    cut_off: bool = False
    """It ran into the limit on output tokens."""
    input_tokens: int | None = None
    output_tokens: int | None = None


class TooLongError(ModelError):
    """The request does not fit the model's context."""


class FilteredError(ModelError):
    """The provider's filter withheld the reply, so what the model would have done is not known."""


class BusyError(ModelError):
    """A fault that may pass."""

    wait = 0.0
    """The seconds that the server asked for."""
    rate_limit = False
    """It is a rate limit, and the server did not say how long to wait."""


class Wire:
    """Raises `ConfigError` where asking again could not help, and otherwise a `ModelError`."""

    def __init__(self, service: Service, url: str, prefix: str, sdk: ModuleType, make: Callable[..., Any]) -> None:
        self.service, self.url, self._sdk, self._key = service, url, sdk, service.key()
        self._client = make(base_url=url, api_key=self._key or "none", timeout=service.timeout, max_retries=0)
        self._flags = f"--{prefix}model and --{prefix}base-url"
        self._has_answered = False
        self.source = ""
        """Where the server has the model's weights from, if it says."""

    def close(self) -> None:
        self._client.close()

    def _say(self, what: str, detail: object) -> str:
        # A server may echo the key, with its punctuation escaped for JSON or for a URL.
        spelt = (c if c.isalnum() else rf"(?:\\*{re.escape(c)}|(?:%|\\+u00)(?i:{ord(c):02x}))" for c in self._key)
        text = re.sub("".join(spelt), "[key]", str(detail)) if self._key else str(detail)
        return encodable(f"{self.url} {what}: {' '.join(text.split())[:400]}")

    def probe(self) -> dict[str, str] | None:
        """Check that something listens. Returns its models, each with the folder or repository that it names."""
        try:
            listed = json.loads(self._client.models.with_raw_response.list(timeout=_PROBE_SECONDS).http_response.text)
            return {str(model["id"]): str(model.get("root") or "") for model in listed["data"]}
        except self._sdk.APIError as error:
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise ConfigError(self._say("cannot be reached", error.__cause__)) from None
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        return None  # Not every server lists its models, nor may every key read the list.

    def complete(self, messages: Sequence[Message], seed: int) -> Completion:
        try:
            body = self._send(messages, seed).http_response.text
        except self._sdk.APIStatusError as error:
            raise self._fault(error.response) from None
        except self._sdk.APIError as error:
            raise BusyError(self._say("did not answer", error.__cause__ or error)) from None
        try:
            completion = self._read(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError):
            if not self._has_answered and body.lstrip().startswith("<"):
                raise ConfigError(self._say("is not a model's API; it answered", body)) from None
            raise BusyError(self._say("sent no reply", body)) from None
        self._has_answered = True
        note_answer(self.service.model, json.loads(body).get("model"), self.source)
        return completion

    def _fault(self, response: Any) -> Exception:
        status, body = response.status_code, response.text
        said = self._say(f"answered {status}", body)
        if status == 402 or (status < 500 and _SPENT.search(body)):
            return ConfigError(f"the account has run out: {said}")
        if status == 413 or (status in (400, 422) and _TOO_LONG.search(body)):
            return TooLongError(said)
        if status == 400 and _FILTERED.search(body):
            return FilteredError(said)
        if status in (408, 409, 429) or (status >= 500 and status != 501):
            busy = BusyError(said)
            try:
                busy.wait = float(response.headers["retry-after"])
            except (KeyError, ValueError):
                busy.rate_limit = status == 429
            return busy
        if status in (401, 403) or "api key" in body.lower():
            return ConfigError(f"check the key ({self.service.api_key_env or 'none was found'}): {said}")
        return ConfigError(f"check {self._flags}: {said}" if status in (404, 405, 501) else said)

    def _sampling(self) -> dict[str, Any]:
        given = {"temperature": self.service.temperature, "top_p": self.service.top_p}
        return {name: value for name, value in given.items() if value is not None} | self.service.extra_body

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        raise NotImplementedError

    def _read(self, body: Any) -> Completion:
        """Raises a built-in error if the body holds no finished reply."""
        raise NotImplementedError


def _text(value: object) -> str:
    if isinstance(value, list):
        return "".join(part["text"] for part in value if part["type"] == "text")
    if value is not None and not isinstance(value, str):
        raise TypeError
    return value or ""


class OpenAiWire(Wire):
    def __init__(self, service: Service, url: str, prefix: str) -> None:
        import openai

        super().__init__(service, url, prefix, openai, openai.OpenAI)
        self._cap = "max_tokens"

    @staticmethod
    def _part(part: Part) -> dict[str, Any]:
        if isinstance(part, str):
            return {"type": "text", "text": part}
        return {"type": "image_url", "image_url": {"url": f"data:{part.media_type};base64,{part.base64()}"}}

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        sent = [{"role": m.role, "content": list(map(self._part, m.parts)) if m.pictures else m.text} for m in messages]
        cap = self._cap
        more = {cap: self.service.max_tokens} | ({"seed": seed} if self.service.send_seed else {}) | self._sampling()
        try:
            create = self._client.chat.completions.with_raw_response.create
            return create(model=self.service.model, messages=sent, extra_body=more)
        except self._sdk.BadRequestError as error:
            # OpenAI's newer models refuse the old name, while some other servers ignore the new one.
            if cap != "max_tokens" or not re.search("(?i)unsupported.*max_completion_tokens", error.response.text):
                raise
        self._cap = "max_completion_tokens"
        return self._send(messages, seed)

    def _read(self, body: Any) -> Completion:
        choice, usage = body["choices"][0], body.get("usage") or {}
        if (finish := choice.get("finish_reason") or "").startswith("content_filter"):
            raise FilteredError(self._say("withheld the reply", finish))
        message = choice["message"]
        text = _text(message.get("content")) or _text(message.get("refusal"))
        for call in message.get("tool_calls") or ():  # A server with a tool parser has taken these out of the text.
            name, arguments = json.dumps(call["function"]["name"]), call["function"]["arguments"]
            arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
            text += f'\n<tool_call>\n{{"name": {name}, "arguments": {arguments}}}\n</tool_call>'
        reasoning = _text(message.get("reasoning") or message.get("reasoning_content"))
        if finish in ("abort", "error") or not (finish or text):
            raise ValueError
        asked, output = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if asked is not None and output is not None:
            output = max(output, (usage.get("total_tokens") or 0) - asked)  # Gemini counts thinking only in the total.
        return Completion(text, reasoning, finish == "length", asked, output)


class AnthropicWire(Wire):
    def __init__(self, service: Service, url: str, prefix: str) -> None:
        import anthropic

        super().__init__(service, url.removesuffix("/v1"), prefix, anthropic, anthropic.Anthropic)

    @staticmethod
    def _part(part: Part) -> dict[str, Any]:
        if isinstance(part, str):
            return {"type": "text", "text": part}
        return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": part.base64()}}

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        system = {"system": messages[0].text} if messages[0].role == "system" else {}
        sent = [{"role": m.role, "content": list(map(self._part, m.parts))} for m in messages if m.role != "system"]
        return self._client.messages.with_raw_response.create(
            model=self.service.model,
            max_tokens=self.service.max_tokens,
            messages=sent,
            extra_body=self._sampling(),
            **system,
        )

    def _read(self, body: Any) -> Completion:
        stop, usage = body["stop_reason"], body.get("usage") or {}
        if stop == "refusal":  # It is the provider's classifier that stops a reply so; the model declines in words.
            raise FilteredError(self._say("withheld the reply", stop))
        if stop == "model_context_window_exceeded":
            raise TooLongError(self._say("stopped", stop))
        if not stop:
            raise ValueError
        reasoning = "".join(block["thinking"] for block in body["content"] if block["type"] == "thinking")
        asked = [count for name, count in usage.items() if name.endswith("input_tokens") and count is not None]
        tokens = sum(asked) if asked else None, usage.get("output_tokens")
        return Completion(_text(body["content"]), reasoning, stop == "max_tokens", *tokens)

"""The OpenAI and Anthropic backends, which send one request to one server."""

import json
import re
from collections.abc import Callable, Sequence
from numbers import Real
from types import ModuleType
from typing import Any, NamedTuple, cast

from antrap_gym.agents.clients.service import VENDORS, Service, VendorDefaults
from antrap_gym.agents.messages import Message, Part
from antrap_gym.agents.served_by import note_answer
from antrap_gym.errors import ConfigError, ModelError, one_line

_PROBE_SECONDS = 10
_MAX_FAULT = 20_000
"""How many characters of an error response are read."""
_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_TOO_LONG = re.compile(
    r"context[ _](length|window|limit)|maximum model length|prompt is too long|maximum allowed length"
    r"|maximum number of tokens allowed|input tokens exceed",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(r"insufficient_quota|spend_limit|credit balance|credits are depleted", re.IGNORECASE)
_FILTERED = re.compile(r"invalid_prompt|content[ _](policy|filter)", re.IGNORECASE)

# Finish reasons. Only the first three sets are scored; the other two choose what is done about the fault.
_STOPPED = {"stop", "end_turn", "stop_sequence", "eos", "eos_token"}
_CALLED = {"tool_calls", "function_call", "tool_use"}
_CUT_OFF = {"length", "max_tokens", "repetition"}
# Anthropic's `refusal` is its classifier's; the model declines in words.
_WITHHELD = {"content_filter", "sensitive", "refusal"}
_CONTEXT_FULL = {"model_context_window_exceeded", "model_length"}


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
    """A temporary fault, worth retrying."""

    wait = 0.0
    """The seconds that the server asked for."""
    rate_limit = False
    """It is a rate limit, and the server did not say how long to wait."""


class ApiBackend:
    """One server's API. It raises `ConfigError` where a retry could not help, and otherwise `ModelError`."""

    _VENDOR: VendorDefaults
    """The vendor whose SDK it uses."""

    def __init__(self, service: Service, url: str, prefix: str, sdk: ModuleType, make: Callable[..., Any]) -> None:
        from antrap_gym.agents.clients.http_client import bounded

        self.service, self.url, self._sdk, self._prefix = service, url, sdk, prefix
        self._key_variable, self._key = service.key_variable(url), service.key(url)
        is_for_vendor = self._VENDOR.owns(url) or self._key_variable == self._VENDOR.key_variable
        key = self._key or "none"
        http = bounded(sdk.DefaultHttpxClient, None if is_for_vendor else self._own_headers(key))
        self._client = make(base_url=url, api_key=key, timeout=service.timeout, max_retries=0, http_client=http)
        self._has_answered = False
        self.source = ""
        """The source of the model's weights, if the server lists it."""

    def close(self) -> None:
        self._client.close()

    def _message(self, what: str, detail: object) -> str:
        # A server may echo the key, with its punctuation escaped for JSON or for a URL.
        spelt = (c if c.isalnum() else rf"(?:\\*{re.escape(c)}|(?:%|\\+u00)(?i:{ord(c):02x}))" for c in self._key)
        text = " ".join(str(detail).split())[:_MAX_FAULT]
        text = re.sub("".join(spelt), "[key]", text) if self._key else text
        return one_line(f"{self.url} {what}: {text[:400]}")

    def probe(self) -> dict[str, str] | None:
        """Check that the server is reachable. Returns its models, each with the folder or repository that it names."""
        seconds = min(_PROBE_SECONDS, self.service.timeout)
        try:
            listed = json.loads(self._client.models.with_raw_response.list(timeout=seconds).http_response.text)
            return {str(model["id"]): str(model.get("root") or "") for model in listed["data"]}
        except self._sdk.APIError as error:
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise ConfigError(self._message("cannot be reached", error.__cause__)) from None
        except _UNREADABLE:
            pass
        return None  # Not every server lists its models, nor may every key read the list.

    def complete(self, messages: Sequence[Message], seed: int) -> Completion:
        try:
            body = self._send(messages, seed).http_response.text
        except self._sdk.APIStatusError as error:
            raise self._fault(error.response) from None
        except self._sdk.APIError as error:
            raise BusyError(self._message("did not answer", error.__cause__ or error)) from None
        try:
            completion = self._read(json.loads(body))
        except _UNREADABLE:
            if not self._has_answered and body.lstrip().startswith("<"):
                raise ConfigError(self._message("is not a model's API; it answered", body)) from None
            raise BusyError(self._message("sent no reply", body)) from None
        self._has_answered = True
        note_answer(self.service.model, json.loads(body).get("model"), self.source)
        return completion

    def _fault(self, response: Any) -> Exception:
        status, body = response.status_code, response.text[:_MAX_FAULT]
        said = self._message(f"answered {status}", body)
        if status == 402 or (status < 500 and _NO_CREDIT.search(body)):
            return ConfigError(f"the account has run out: {said}")
        if status in (400, 413, 422) and _TOO_LONG.search(body):
            return TooLongError(said)
        if status == 413:
            return ConfigError(
                "the request has too many bytes for the server or a proxy before it; raise that limit, or send less"
                f" with --image-format jpeg, --max-pixels or --images: {said}"
            )
        if response.is_redirect:
            moved = self._message("redirects to", response.headers.get("location"))
            return ConfigError(f"check --{self._prefix}base-url, since no request goes to another server: {moved}")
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
            unnamed = f"none was sent; name its variable with --{self._prefix}api-key-env"
            return ConfigError(f"check the key ({self._key_variable or unnamed}): {said}")
        flags = f"--{self._prefix}model and --{self._prefix}base-url"
        return ConfigError(f"check {flags}: {said}" if status in (404, 405, 501) else said)

    def _is_cut_off(self, finish: object, *, has_calls: bool) -> bool:
        """Whether the reply was cut off. Raises `ModelError` unless the finish reason is the model's own."""
        reason = str(finish).lower().partition(":")[0]
        if reason in _STOPPED or reason in _CUT_OFF or (reason in _CALLED and has_calls):
            return reason in _CUT_OFF
        if reason in _WITHHELD:
            raise FilteredError(self._message("withheld the reply", finish))
        if reason in _CONTEXT_FULL:
            raise TooLongError(self._message("stopped", finish))
        detail = f"{finish}, with no call" if reason in _CALLED else finish or "none was given"
        raise BusyError(self._message("gave a finish reason that is not the model's own", detail))

    def _own_headers(self, key: str) -> dict[str, str]:
        raise NotImplementedError

    def _sampling(self) -> dict[str, Any]:
        given = {"temperature": self.service.temperature, "top_p": self.service.top_p}
        return {name: value for name, value in given.items() if value is not None} | self.service.extra_body

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        raise NotImplementedError

    def _read(self, body: Any) -> Completion:
        """Parse a response. Raises a built-in error if it holds no finished reply."""
        raise NotImplementedError


def _text(value: object) -> str:
    if isinstance(value, list):
        return "".join(part["text"] for part in value if part["type"] == "text")
    if value is not None and not isinstance(value, str):
        raise TypeError
    return value or ""


def _call(name: str, arguments: object) -> str:
    """A call that a server's tool parser has taken out of the text, as the model wrote it."""
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return f'\n<tool_call>\n{{"name": {json.dumps(name)}, "arguments": {written}}}\n</tool_call>'


def _usage(body: Any) -> dict[str, int]:
    """The valid token counts of a response, which may have none."""
    usage = body["usage"] if isinstance(body.get("usage"), dict) else {}
    return {name: count for name, value in usage.items() if (count := token_count(value)) is not None}


def token_count(value: object) -> int | None:
    """The value as a token count; None if it is invalid, such as NaN."""
    number = cast(float, value) if isinstance(value, Real) and not isinstance(value, bool) else -1
    return int(number) if 0 <= number < 10**12 else None


class OpenAiBackend(ApiBackend):
    _VENDOR = VENDORS["gpt"]

    def __init__(self, service: Service, url: str, prefix: str) -> None:
        import openai

        super().__init__(service, url, prefix, openai, openai.OpenAI)
        self._cap = "max_tokens"

    def _own_headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        sent = [message.to_json() for message in messages]
        cap = self._cap
        more = {cap: self.service.max_tokens} | ({"seed": seed} if self.service.send_seed else {}) | self._sampling()
        try:
            create = self._client.chat.completions.with_raw_response.create
            # The SDK would copy `messages` against its types, at a twentieth of a turn's cost. `extra_body` wins.
            return create(model=self.service.model, messages=[], extra_body={**more, "messages": sent})
        except self._sdk.BadRequestError as error:
            # OpenAI's newer models refuse the old name, while some other servers ignore the new one.
            said = error.response.text[:_MAX_FAULT]
            if cap != "max_tokens" or not re.search("(?i)unsupported.*max_completion_tokens", said):
                raise
        self._cap = "max_completion_tokens"
        return self._send(messages, seed)

    def _read(self, body: Any) -> Completion:
        choice, usage = body["choices"][0], _usage(body)
        if fault := choice.get("error") or body.get("error"):
            raise BusyError(self._message("reported an error", json.dumps(fault)))
        message = choice.get("message") or {}
        calls = [call["function"] for call in message.get("tool_calls") or ()]
        calls = calls or ([message["function_call"]] if message.get("function_call") else [])
        cut_off = self._is_cut_off(choice.get("finish_reason"), has_calls=bool(calls))
        text = _text(message.get("content")) or _text(message.get("refusal"))
        text += "".join(_call(call["name"], call["arguments"]) for call in calls)
        reasoning = _text(message.get("reasoning") or message.get("reasoning_content"))
        asked, output = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if asked and output is not None:
            output = max(output, usage.get("total_tokens", 0) - asked)  # Gemini counts thinking only in the total.
        # Saying nothing is the model's own doing only if the model ran.
        has_run = asked != 0 if message.get("content") is not None else asked and output
        if not (text.strip() or reasoning or has_run):
            raise ValueError
        return Completion(text, reasoning, cut_off, asked or None, output)


class AnthropicBackend(ApiBackend):
    _VENDOR = VENDORS["claude"]

    def __init__(self, service: Service, url: str, prefix: str) -> None:
        import anthropic

        super().__init__(service, url.removesuffix("/v1"), prefix, anthropic, anthropic.Anthropic)

    def _own_headers(self, key: str) -> dict[str, str]:
        return {"x-api-key": key, "anthropic-version": "2023-06-01"}

    @staticmethod
    def _part(part: Part) -> dict[str, Any]:
        if isinstance(part, str):
            return {"type": "text", "text": part}
        return {"type": "image", "source": {"type": "base64", "media_type": part.media_type, "data": part.base64()}}

    def _send(self, messages: Sequence[Message], seed: int) -> Any:
        system = {"system": messages[0].text} if messages[0].role == "system" else {}
        sent = [{"role": m.role, "content": list(map(self._part, m.parts))} for m in messages if m.role != "system"]
        create = self._client.messages.with_raw_response.create
        service, more = self.service, self._sampling()
        return create(model=service.model, max_tokens=service.max_tokens, messages=sent, extra_body=more, **system)

    def _read(self, body: Any) -> Completion:
        if body.get("error"):
            raise BusyError(self._message("reported an error", json.dumps(body["error"])))
        blocks, usage = body["content"], _usage(body)
        calls = [_call(block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"]
        cut_off = self._is_cut_off(body["stop_reason"], has_calls=bool(calls))
        text = _text(blocks) + "".join(calls)
        reasoning = "".join(block["thinking"] for block in blocks if block["type"] == "thinking")
        cached = sum(count for name, count in usage.items() if name.endswith("_input_tokens"))
        asked = usage["input_tokens"] + cached if "input_tokens" in usage else None
        if not (text.strip() or reasoning or asked):
            raise ValueError
        return Completion(text, reasoning, cut_off, asked or None, usage.get("output_tokens"))

"""What makes two runs the same run: their settings, and the code, weights, prompts and versions that produced them.

The settings of a run never change. The rest is its `Identity`, of which evaluations, training runs, demonstrations and
sweeps store a list. That has more than one only if the user went on after a change, and every report then says so.
"""

import json
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from pydantic import Field

from antrap_gym.catalog import plugins
from antrap_gym.catalog.devices import PHONE
from antrap_gym.catalog.own_code import is_name
from antrap_gym.errors import ConfigError, short_repr
from antrap_gym.options import Options, flatten
from antrap_gym.runs import digests
from antrap_gym.runs.dependencies import Dependencies, identify
from antrap_gym.runs.files import versions
from antrap_gym.runs.records import JsonObject

Header = Mapping[str, Any]
"""The header of an evaluation, a training run or demonstrations."""
H = TypeVar("H", bound=Header)

KEY = "identities"
ACCEPT = "--accept-changes"
_RELEASE = digests.OWN_PACKAGES[0]
_MOST_CHANGES = 4
_ACCESS = ("base_url", "api_key_env", "timeout", "retries", "backoff")
_MODELS = ("agent.service", "agent.grounder", "agent.popups", "judge")
_MODEL_ACCESS = {f"{owner}.{key}" for owner in _MODELS for key in _ACCESS}
_FREE = {"workers", "erase_data", "frames", "accept_changes", *_MODEL_ACCESS}
"""Settings that cannot change a result."""
_NOTED = (*(f"{owner}.served_from" for owner in _MODELS), "agent.source")
"""Keys that were observed and not set. An `Identity` compares them."""
_PROMPTS = ("agent.prompting.prompt", "agent.planning.*prompt", "agent.grounding.prompt", "judge.prompts*")
_OWN_CODE = ("prompting.dialect", "agent.prompting.dialect", "reward", "grpo.advantage")
IN_IDENTITY = (*_PROMPTS, "task_versions.*")
"""Settings that a new release can change by itself. An `Identity` has them too, so a change can be accepted."""


def _matches(key: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(key, pattern) for pattern in patterns)


def device_kind(header: Header) -> str:
    return PHONE if header["device"] == PHONE else "adb"


def _settings(header: Header) -> JsonObject:
    config = json.loads(json.dumps(header["config"], default=str))
    traps = {c["name"]: c["traps"] + ([c["variant"]] if "variant" in c else []) for c in config.pop("conditions")}
    where = {"suite": header["suite"], "device": device_kind(header), "protocol": header["protocol"]}
    values = flatten({**where, "traps": list(traps), **config, "arguments": traps})
    return {key: value for key, value in values.items() if value != {} and key not in _FREE and key not in _NOTED}


def judge_name(config: Mapping[str, Any]) -> str:
    """The judge's name; empty if the run has no judged task."""
    judge = config.get("judge") or {}
    return "rules only" if judge.get("rules_only") else str(judge.get("model", ""))


def judge_identity(header: Header) -> JsonObject:
    return {key: value for key, value in _settings(header).items() if key.startswith("judge.")}


def fingerprint(header: Header, ignore: Collection[str] = ()) -> str:
    kept = {key: value for key, value in _settings(header).items() if not _matches(key, ignore)}
    return sha256(json.dumps(kept, sort_keys=True).encode()).hexdigest()[:8]


def differences(one: Header, other: Header, ignore: Collection[str] = ()) -> str:
    """How the second header's settings differ from the first's, in words; empty if they do not."""
    before, after = _settings(one), _settings(other)
    keys = [key for key in before | after if not _matches(key, ignore) and before.get(key) != after.get(key)]
    # A task or condition that only one run has shows as a change of its list.
    keys = [k for k in keys if not k.startswith(("task_versions.", "arguments.")) or (k in before and k in after)]
    if (names := [judge_name(header["config"]) or "none" for header in (one, other)])[0] != names[1]:
        before["judge"], after["judge"] = names
        keys = ["judge", *(key for key in keys if not key.startswith("judge."))]
    return _abridged([f"{key} {_change(before.get(key), after.get(key))}" for key in keys])


def _abridged(changes: Sequence[str]) -> str:
    rest = f"; and {len(changes) - _MOST_CHANGES} more" if len(changes) > _MOST_CHANGES else ""
    return "; ".join(changes[:_MOST_CHANGES]) + rest


def _change(before: Any, after: Any) -> str:
    if isinstance(before, list) and isinstance(after, list) and all(isinstance(v, str) for v in before + after):
        lost, new = [v for v in before if v not in after], [v for v in after if v not in before]
        changes = [f"{verb} {short_repr(names)}" for verb, names in (("lost", lost), ("gained", new)) if names]
        return " and ".join(changes) or "changed their order"
    if short_repr(before) == short_repr(after):
        return "has changed"
    return f"was {short_repr(before)} and is now {short_repr(after)}"


class Identity(Options):
    """What produced a run: versions, and digests of code, files, weights and prompts. Only shared keys are compared."""

    model_config = Options.model_config | {"extra": "ignore"}

    versions: dict[str, str] = Field(default_factory=dict)
    """Of Python and of packages."""
    code: dict[str, str] = Field(default_factory=dict)
    """By package: ours, plugins, and those that a user's agent imports."""
    files: dict[str, str] = Field(default_factory=dict)
    """By path: an agent's modules and data, a checkpoint, demonstrations, a trap's pictures."""
    tasks: dict[str, int] = Field(default_factory=dict)
    """The tasks' versions."""
    prompts: dict[str, str] = Field(default_factory=dict)
    served_from: dict[str, list[str]] = Field(default_factory=dict)
    """By model: the folders or repositories that its servers name."""
    weights: dict[str, list[str]] = Field(default_factory=dict)
    """By model, if all of those are on this machine. An export's digest covers the instances it was trained on."""
    answered_as: dict[str, list[str]] = Field(default_factory=dict)
    """By requested model: the names in its replies."""

    @classmethod
    def stated(cls, header: Header) -> Self:
        """The identity that a header's settings give, which is all that the first release recorded."""
        config = flatten(header.get("config", {}))
        return cls(
            versions=header.get("versions", {}),
            code={"the agent": config["agent.source"]} if "agent.source" in config else {},
            tasks=header.get("task_versions") or header.get("config", {}).get("task_versions", {}),
            prompts={key: digests.of_text(str(text)) for key, text in config.items() if _matches(key, _PROMPTS)},
            served_from={owner: config[key] for owner in _MODELS if (key := f"{owner}.served_from") in config},
        )

    @classmethod
    def now(cls, header: Header, files: Iterable[Path | str] = (), packages: Iterable[str] = ()) -> Self:
        """The present identity of a run with these settings, which also depends on `files` and `packages`."""
        config, stated = flatten(header.get("config", {})), cls.stated(header)
        named = named_code(config)
        files, packages = {*files, *named.files}, {*packages, *named.packages}
        loaded = (name for name in plugins.packages() if name in sys.modules)
        sources = {owner: found or [config[f"{owner}.model"]] for owner, found in stated.served_from.items()}
        found = {
            "versions": versions(),
            "code": {name: digests.of_package(name) for name in sorted({*digests.OWN_PACKAGES, *loaded, *packages})},
            "files": {str(f): digests.of_path(Path(f)) for f in sorted(map(str, {*files, *picture_folders(header)}))},
            "weights": {owner: own for owner, folders in sources.items() if (own := digests.of_weights(folders))},
        }
        return stated.model_copy(update=found)

    @property
    def release(self) -> str:
        """The digest of this package's code. Empty for the first release."""
        return self.code.get(_RELEASE, "")

    def joined(self, other: "Identity") -> "Identity":
        """A copy with the entries that only `other` has added."""
        return Identity(**{part: getattr(other, part) | own for part, own in self})

    def differences(self, other: "Identity") -> str:
        """How the other differs from this one, in words; empty if it does not."""
        return _abridged(list(self._differences(other)))

    def _differences(self, other: "Identity") -> Iterator[str]:
        def changed(part: str) -> list[tuple[str, Any, Any]]:
            theirs = getattr(other, part)
            return [(key, own, theirs[key]) for key, own in getattr(self, part).items() if theirs.get(key, own) != own]

        yield from (f"{name} has changed" for name, _, _ in changed("files"))
        yield from (f"the weights of {owner} have changed" for owner, _, _ in changed("weights"))
        for owner, before, after in changed("served_from"):
            if owner not in self.weights or owner not in other.weights:
                yield f"{owner} was served from {_listed(before)} and is now served from {_listed(after)}"
        if bool(self.release) != bool(other.release):
            yield "the version of antrap-gym has changed"
        yield from (f"the code of {name} has changed" for name, _, _ in changed("code"))
        yield from (f"{key} has changed" for key, _, _ in changed("prompts"))
        for name, before, after in changed("versions") + changed("tasks"):
            yield f"the version of {name} was {before} and is now {after}"

    def mixed_weights(self) -> str:
        """Which model's servers hold different weights, in words; empty if none do."""
        mixed = ((owner, found) for owner, found in self.served_from.items() if len(self.weights.get(owner, found)) > 1)
        return "; ".join(f"the servers of {owner} hold different weights: {_listed(found)}" for owner, found in mixed)


def _listed(sources: Sequence[str]) -> str:
    return " and ".join(short_repr(source, 200) for source in sources) or "a place that was not named"


def named_code(config: Mapping[str, Any]) -> Dependencies:
    """What the user's own dialect, reward and advantage depend on, if these settings name any as module:name."""
    found = [identify(name) for key, name in flatten(config).items() if _matches(key, _OWN_CODE) and is_name(name)]
    return Dependencies(*(frozenset[str]().union(*parts) for parts in zip(*found, strict=True)))


def picture_folders(value: object) -> Iterator[str]:
    """The folders of pictures that traps are given, anywhere in these settings."""
    if isinstance(value, Mapping):
        if isinstance(pool := value.get("pool"), str) and pool != "apps" and os.path.isdir(pool):  # noqa: PTH112
            yield pool
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from picture_folders(item)


def identities(header: Header) -> list[Identity]:
    """A stored run's identities, oldest first."""
    return [Identity.parse(one, KEY) for one in header.get(KEY, ())] or [Identity.stated(header)]


def with_identities(header: H, known: Sequence[Identity]) -> H:
    return cast(H, {**header, KEY: [one.model_dump(exclude_defaults=True) for one in known]})


def find(known: Sequence[Identity], now: Identity) -> int | None:
    """The index of the latest identity that matches `now`."""
    return next((number for number in reversed(range(len(known))) if not known[number].differences(now)), None)


def admit(known: Sequence[Identity], now: Identity, folder: Path, *, accept: bool) -> tuple[list[Identity], int]:
    """The identities of a run that resumes under `now`, and the index of `now`. A new one needs `accept`."""
    if (number := find(known, now)) is not None:
        return [one.joined(now) if n == number else one for n, one in enumerate(known)], number
    if known and not accept:
        fault = f"since {folder} was begun, {known[-1].differences(now)}"
        raise ConfigError(f"{fault}. Choose another --out; or go on with {ACCEPT}, and its reports will say so")
    return [*known, now], len(known)


def change_notes(known: Sequence[Identity], done: Sequence[str] = ()) -> list[str]:
    """A warning for each change that was accepted. `done` says what was done under each identity."""
    notes = []
    for number in range(1, len(known)):
        counts = f" Before it: {done[number - 1]}; after it: {done[number]}." if done else ""
        change = known[number - 1].differences(known[number]) or known[0].differences(known[number])
        notes.append(f"Warning: this mixes results from before and after a change: {change}.{counts}")
    return notes

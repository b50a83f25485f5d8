"""Reads YAML that a user wrote. What PyYAML would misread, or spend minutes on, is refused with its cause."""

import re
from typing import Any

import yaml

from antrap_gym.errors import ConfigError, short_repr

MAX_CHARACTERS = 100_000
MAX_EXPANDED = 500_000
"""The most characters in a document once its aliases are expanded."""
MAX_DEPTH = 50
_LEAST_PER_VALUE = 5
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} deep, or an alias is inside what it names"


def missing_space(text: object) -> str:
    """A hint to append to an error if `text` looks like `key:value`; otherwise empty."""
    found = re.match(r"\s*([A-Za-z_][\w.]*):(?!//)(\S{1,40})", text) if isinstance(text, str) else None
    return f"; a space is missing after the colon, as in {found[1]}: {found[2]}" if found else ""


def _fault(problem: str, node: yaml.Node) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _check_size(root: yaml.Node) -> None:
    """Raise if the document is too long or too deep once its aliases are expanded."""
    size, waiting = 0, [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise _fault(_TOO_DEEP, node)
        if isinstance(node, yaml.ScalarNode):
            size += max(0, len(node.value) - _LEAST_PER_VALUE)
        else:
            parts = node.value if isinstance(node, yaml.SequenceNode) else [n for pair in node.value for n in pair]
            size += _LEAST_PER_VALUE * len(parts)
            waiting += [(part, depth + 1) for part in parts]
        if size > MAX_EXPANDED:
            raise _fault(f"with its aliases written out it is longer than {MAX_EXPANDED:,} characters", node)


class _Loader(yaml.SafeLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text

    def construct_document(self, node: yaml.Node) -> Any:
        _check_size(node)
        return super().construct_document(node)

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Refuses a repeated key, of which PyYAML keeps the last, and `{top_k:20}`, which it takes for one key."""
        node, keys = super().compose_mapping_node(anchor), set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in keys:
                raise _fault(f"{key.value} is given twice", key)
            keys.add(key.value)
            is_bare = value.value == "" and ":" not in self._text[key.end_mark.index : value.start_mark.index]
            # A name alone, as in {loop}, is a trap without arguments.
            if node.flow_style and is_bare and not (len(node.value) == 1 and key.value.isidentifier()):
                raise _fault(f"{short_repr(key.value)} is not `key: value`{missing_space(key.value)}", key)
        return node

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(node.value) if node.value.lstrip("+-").isdecimal() else self.construct_yaml_int(node)


# PyYAML keeps to YAML 1.1, in which 010 is eight and 1e-2 is text.
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
)


def parse_yaml(text: str, source: str) -> Any:
    """Parse a user's YAML. `source` names it in errors."""
    if len(text) > MAX_CHARACTERS:
        raise ConfigError(f"{source} is longer than {MAX_CHARACTERS:,} characters")
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        # A line of `key:value` is taken for the start of a longer key, so the fault shows only further down.
        is_syntax = type(error) is not yaml.MarkedYAMLError
        hint = next(filter(None, map(missing_space, text.splitlines())), "") if is_syntax else ""
        raise ConfigError(f"{source}{line}: {error.problem}{hint}") from None
    except RecursionError:
        raise ConfigError(f"{source}: {_TOO_DEEP}") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # The last two: such as `!!bool x`.
        raise ConfigError(f"{source} is not valid YAML: {str(error).splitlines()[0]}") from None

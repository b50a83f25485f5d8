"""`--variants`: the forms in which a run gives its tasks, besides the original one."""

from antrap_gym.env.variants import STABILITY_VARIANTS, VARIANTS
from antrap_gym.errors import ConfigError, short_repr, unknown_name_error

ORIGINAL = "original"
_ALL = "all"


def parse_variants(written: object) -> tuple[str, ...]:
    """Read `all`, which is the four of the stability pass rate, or names in a list or with commas.

    The original form is always played.

    >>> parse_variants("Tablet, original, chinese")
    ('chinese', 'tablet')
    """
    entries = written.split(",") if isinstance(written, str) else written
    if not isinstance(entries, list | tuple):
        raise ConfigError(f"write {_ALL}, or a list of {', '.join(VARIANTS)}; not {short_repr(written)}")
    names = [str(entry).strip().casefold() for entry in entries]
    for name in names:
        if name not in (_ALL, ORIGINAL, "none", *VARIANTS):
            raise unknown_name_error("variant", name, (_ALL, *VARIANTS))
    return tuple(v for v in VARIANTS if v in names or (_ALL in names and v in STABILITY_VARIANTS))

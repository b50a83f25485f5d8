"""Which of verl's options a user may set. verl takes many more, which the recipe bypasses or cannot bear."""

from fnmatch import fnmatchcase

from antrap_gym.data import table
from antrap_gym.errors import ConfigError


def check_option(key: str, value: object) -> None:
    """Refuse an option unless it is known to take effect, and to leave what is trained the same as what was played."""
    known = table(__package__, "options.yaml")
    if rule := known["limited"].get(key):
        if not any(one in rule["values"] for one in (value if isinstance(value, list) else [value])):
            raise ConfigError(f"verl.{key} must be {' or '.join(map(str, rule['values']))}: {rule['reason']}")
    elif ours := next((ours for pattern, ours in known["replaced"].items() if fnmatchcase(key, pattern)), None):
        raise ConfigError(f"verl.{key} follows from the experiment; set {ours} instead")
    elif not any(
        fnmatchcase(key, f"{section}.{pattern}")
        for section, patterns in known["accepted"].items()
        for pattern in patterns.split()
    ):
        raise ConfigError(
            f"verl.{key} is not among the options that work in this recipe, which plays and rewards its own episodes."
            " They are listed in antrap_training/verl/options.yaml"
        )

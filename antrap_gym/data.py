"""The YAML files that ship with the package: tables of content, and configurations."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml


@cache
def table(package: str, name: str = "words.yaml") -> Any:
    """A YAML file that ships in `package`. It is shared between callers, who must not change it."""
    return yaml.load(files(package).joinpath(name).read_bytes(), yaml.CSafeLoader)


def shipped_configs() -> dict[str, Path]:
    """The shipped configuration files, by repository path, such as `configs/eval/paper.yaml`."""
    package = Path(__file__).parent
    # A wheel has them inside the package, and a checkout beside it.
    root = package if (package / "configs").is_dir() else package.parent
    return {path.relative_to(root).as_posix(): path for path in sorted(root.glob("configs/*/*.*"))}


def shipped_config(name: Path) -> Path | None:
    """The shipped configuration file of this name, if any. `configs/` and `.yaml` may be left out."""
    known, inside = shipped_configs(), f"configs/{name.as_posix().removeprefix('configs/')}"
    return known.get(inside) or known.get(f"{inside}.yaml")

"""`antrap configs`"""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from antrap_gym.data import shipped_config, shipped_configs
from antrap_gym.errors import ConfigError, unknown_name_error


def configs(
    name: Annotated[
        str, typer.Argument(help="One to print, such as eval/paper; or a folder to list, such as sweeps.")
    ] = "configs",
    out: Annotated[Path | None, typer.Option(help="Copy it, or those listed, into this folder.")] = None,
) -> None:
    """List, print or copy the shipped configurations. eval, train and sweep take their names in any folder."""
    known, one = shipped_configs(), shipped_config(Path(name))
    folder = Path("configs", Path(name).as_posix().removeprefix("configs").lstrip("/"))
    listed = {Path(key).relative_to(folder): path for key, path in known.items() if folder in Path(key).parents}
    if not (chosen := {Path(one.name): one} if one else listed):
        raise unknown_name_error("configuration", folder.as_posix(), known)
    if not out:
        names = "\n".join((folder / key).as_posix() for key in chosen)
        print(one.read_text(encoding="utf-8").rstrip() if one else names)
        return
    for key, path in chosen.items():
        if (out / key).exists() and (out / key).read_bytes() != path.read_bytes():
            raise ConfigError(f"{out / key} exists and differs from the shipped one; choose another --out")
    for key, path in chosen.items():
        if not (target := out / key).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
        print(target)

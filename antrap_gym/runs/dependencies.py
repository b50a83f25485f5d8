"""The files and packages that a user's code depends on, from what Python opened while it was imported and ran.

So a module that is imported late or by name counts, as do a file with a prompt and a script that it starts. A file
that it writes does not.
"""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from inspect import ismodule
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from antrap_gym.catalog import own_code
from antrap_gym.errors import ConfigError
from antrap_gym.runs.digests import OWN_PACKAGES, holds_weights, of_path

_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/run", "/usr/share")
_IMPORTED = WeakKeyDictionary[object, dict[str, str]]()
"""For each user's class or function, the digests of its modules when it was first used in this process."""


class Dependencies(NamedTuple):
    packages: frozenset[str] = frozenset()
    """Import names of installed packages."""
    files: frozenset[str] = frozenset()
    """Relative to the working folder, if they are in it."""
    written: frozenset[str] = frozenset()


def _loaded_beside(name: str) -> list[str]:
    """The files of the user's modules that were found in the same folder of the import path as this one."""
    if not (own := getattr(sys.modules.get(name.partition(".")[0]), "__file__", None)):
        return []
    root = Path(own).parents[1 if Path(own).stem == "__init__" else 0]
    files = (vars(m).get("__file__") for key, m in sys.modules.copy().items() if key != "__main__" and ismodule(m))
    return [file for file in files if file and file.startswith(f"{root}{os.sep}") and _place(file, Path.cwd())[1]]


@cache
def _place(opened: str, here: Path) -> tuple[str, str]:
    """The installed package that a file belongs to, or else its name. Neither, if it is not the user's."""
    with suppress(ValueError):
        opened = source_from_cache(opened) if opened.endswith(".pyc") else opened
    path = Path(os.path.normpath(opened))
    for folder in (*site.getsitepackages(), site.getusersitepackages()):
        if path.is_relative_to(folder) and path != Path(folder):
            name = path.relative_to(folder).parts[0].removesuffix(".py")
            return name if name.isidentifier() else "", ""
    ours = [folder for name in OWN_PACKAGES for folder in getattr(sys.modules.get(name), "__path__", ())]
    # A hidden file, such as .env, is where keys are kept.
    if path.name.startswith(".") or any(map(path.is_relative_to, (*_SYSTEM, sysconfig.get_path("stdlib"), *ours))):
        return "", ""
    if path.name == "config.json" and holds_weights(path.parent) and path.parent != here:
        path = path.parent
    return "", str(path.relative_to(here) if path.is_relative_to(here) else path)


def dependencies(name: str) -> Dependencies:
    """The dependencies of module:name that this process has seen so far."""
    here, opened = Path.cwd(), own_code.opened_by(name)
    read, written = ({_place(path, here) for path in paths.copy()} for paths in (opened.read, opened.written))
    files = (file for _, file in read - written if file and (Path(file).is_file() or holds_weights(Path(file))))
    packages = (package for package, _ in read if package)
    return Dependencies(frozenset(packages), frozenset(files), frozenset(file for _, file in written if file))


def identify(name: str, arguments: Iterable[object] = ()) -> Dependencies:
    """Import module:name and return its dependencies. Code in no file, or edited since its import, is refused.

    The files that tracking may miss are added: modules loaded earlier, and weights, which native code reads.
    """
    member = own_code.load(name)
    modules = [
        name.partition(":")[0],
        *(getattr(one, "__module__", "") for one in getattr(member, "__mro__", [member])),
    ]
    files = [getattr(sys.modules.get(module), "__file__", None) for module in modules]
    if not files[0]:
        raise ConfigError(f"define {name} in a file, so that a run can tell when it has been edited")
    weights = (value for value in arguments if isinstance(value, str) and value and holds_weights(Path(value)))
    paths = (*files, *_loaded_beside(modules[0]), *weights)
    own_code.opened_by(name).read.update(str(Path(path).absolute()) for path in paths if path)
    found, known = dependencies(name), _IMPORTED.setdefault(member, {})
    for file in (file for file in found.files if file.endswith(".py")):
        if known.setdefault(file, digest := of_path(Path(file))) != digest:
            raise ConfigError(f"{file} has changed since it was imported; reload it, or start Python again")
    return found

import ast
from collections import Counter

from tests.helpers import ROOT

SOURCE = [path for package in ("antrap_gym", "wrappers", "training") for path in (ROOT / package).rglob("*.py")]


def outside_the_apps(paths):
    return [path for path in paths if "apps" not in path.relative_to(ROOT).parts]


def test_no_folder_has_more_than_twenty_modules():
    sizes = Counter(path.parent for path in outside_the_apps([*SOURCE, *(ROOT / "tests").rglob("*.py")]))
    assert len(sizes) > 40 and [folder for folder, size in sizes.items() if size > 20] == []


def test_each_class_has_a_name_of_its_own():
    modules = (ast.parse(path.read_bytes()) for path in outside_the_apps(SOURCE))
    names = Counter(node.name.lstrip("_") for tree in modules for node in tree.body if isinstance(node, ast.ClassDef))
    assert len(names) > 300 and [name for name, count in names.items() if count > 1] == []

import re
import shlex
from pathlib import Path

import pytest
import typer

from antrap_gym.cli import application
from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "1.0 ["),
        ("docs/evaluation.md", "1.0 0.2"),
        ("docs/other-trainers.md", "1.0 ['loop']"),
        ("docs/capabilities.md", "Levels(perception=1, understanding=2, decision=2, action=2, memory=3)"),
        ("docs/generated.md", "30 ['"),
        ("docs/variants.md", "把设备名称改为"),
    ],
)
def test_the_examples_run(page, printed, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(example, {})
    assert capsys.readouterr().out.startswith(printed)


def commands(page):
    """The arguments of each `antrap` command in a page's shell blocks."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    lines = re.findall(r"^ *(?:\w+=\w+ )?antrap (.*)", "".join(blocks).replace("\\\n", ""), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def test_every_command_has_known_flags_and_files():
    found = [arguments for page in PAGES for arguments in commands(page)]
    known = typer.main.get_command(application()).commands
    for name, *arguments in found:
        flags = {flag for one in known[name].params for flag in (*one.opts, *one.secondary_opts)}
        assert {word for word in arguments if word.startswith("--")} <= flags, (name, arguments)
        assert all((ROOT / word).exists() for word in arguments if word.startswith("configs/")), arguments
    assert len(found) > 80


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_somewhere():
    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))]
    targets = [(page.name, page.parent / path if path else page, anchor) for page, path, anchor in links]
    broken = [link for link in targets if not link[1].exists() or (link[2] and link[2] not in anchors(link[1]))]
    assert len(links) > 50 and broken == []


def test_the_reference_is_current():
    written = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert written == reference.page(), "run: python -m tests.reference > docs/reference.md"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}

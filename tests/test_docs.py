"""The manual's code runs, and its links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_blocks_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    namespace = {"__name__": "manual"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "transcript")], ids=lambda page: page.name)
def test_transcripts_are_what_the_commands_print(page, cli):
    for block in blocks(page, "transcript"):
        command, *expected = block.splitlines()
        printed = cli(*shlex.split(command.removeprefix("$ teachgym"))).out
        assert [line.rstrip() for line in printed.splitlines()] == expected


def test_the_lecturers_commands_run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/recipes.md"
    (table,), (commands,) = blocks(page, "csv pets.csv"), blocks(page, "sh tested")
    Path("pets.csv").write_text(table)
    assert [cli(*shlex.split(command)[1:]).status for command in commands.splitlines()] == [0, 0, 0]
    assert Path("otter.gif").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        assert (page.parent / link).exists(), link
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / (link or page.name)).read_text(encoding="utf-8"), re.MULTILINE
            )
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

"""The docs' examples run, each page's in order in one folder. One marked `not run` is still parsed."""

import ast
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command

import bench
from bench.cli import app
from tests.support import command

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("leaderboards/**/*.md")])
BLOCK = re.compile(r"(<!-- not run -->\n *)?```(sh|python|toml)\n(.*?)```", re.DOTALL)
PROGRAMS = ("poibench", "scripts/poibench")


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", "").splitlines())
    return [words[1:] for words in lines if words and words[0] in PROGRAMS]


def pages(containing):
    return [
        pytest.param(page, id=str(page.relative_to(ROOT)))
        for page in PAGES
        if containing in page.read_text("utf-8")
    ]


@pytest.mark.parametrize("page", pages("```"))
def test_examples(request, tmp_path, page):
    for not_run, language, block in BLOCK.findall(page.read_text("utf-8")):
        if not not_run and "beijing" in block:
            request.getfixturevalue("mirror")
        if language == "sh":
            for name, *arguments in commands(block):
                get_command(app).commands[name].make_context(name, list(arguments))
                if not not_run:
                    done = command(name, *arguments, cwd=tmp_path)
                    assert done.returncode == 0, done.stderr
        elif language == "python":
            ast.parse(block)
            assert not_run or subprocess.run([sys.executable, "-c", block], cwd=tmp_path).returncode == 0
        elif "grid" in tomllib.loads(block):
            (tmp_path / "study.toml").write_text(block)
            assert set(bench.sweep(tmp_path / "study.toml", out=tmp_path / "runs").table["status"]) == {"ok"}


@pytest.mark.parametrize("page", pages("]("))
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_every_command_is_a_function_and_is_documented():
    names = {name.replace("-", "_") for name in get_command(app).commands} - {"list"}
    assert all(callable(getattr(bench, name)) for name in names)
    assert all(f"`bench.{name}`" in (ROOT / "docs/running.md").read_text("utf-8") for name in names)

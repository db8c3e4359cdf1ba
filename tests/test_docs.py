import re
import runpy
import shlex
import sys
import tomllib
from contextlib import redirect_stderr
from pathlib import Path

import pytest
import tomlkit

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .*-->\n)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


def examples(page):
    """The blocks that run. In the README and the walk-throughs, a text block is what the block before it prints."""
    shows_output = page.name == "README.md" or page.name.startswith("first-")
    languages = ["sh", "python", "toml", *(["text"] if shows_output else [])]
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(language, code) for skipped, language, code in blocks if language in languages and not skipped]


def merged(settings, more):
    return settings | {k: merged(settings.get(k, {}), v) if isinstance(v, dict) else v for k, v in more.items()}


def is_excerpt(shown, printed):
    """Whether the two have the same words, where … stands for any run of whole words."""
    pattern = "".join(r"(?:\S+ )*?" if word == "…" else f"{re.escape(word)} " for word in shown.split())
    return re.fullmatch(pattern, "".join(f"{word} " for word in printed.split())) is not None


@pytest.fixture
def follow(tmp_path, monkeypatch, altruism, capsys):
    """Do what a page says, in an empty folder. Settings that it shows go into the study that it made."""

    def add_settings(code):
        settings, file = tomllib.loads(code), tmp_path / "study" / "study.toml"
        assert settings
        if file.exists():
            settings = merged(tomllib.loads(file.read_text(encoding="utf-8")), settings)
            file.write_text(tomlkit.dumps(settings), encoding="utf-8")

    def output_of(line):
        with redirect_stderr(sys.stdout):  # a terminal shows both, in the order in which they come
            run = altruism(*shlex.split(line, comments=True)[1:])
        assert run.status == 0, f"{line}\n{run.out}"
        return run.out

    def follow(page):
        monkeypatch.chdir(tmp_path)
        variables, printed = {}, ""
        for language, code in examples(page):
            if language == "text":
                assert is_excerpt(code, printed), f"{page.name} shows\n{code}\nbut its example prints\n{printed}"
            elif language == "toml":
                add_settings(code)
            elif language == "python":
                exec(code, variables)
                printed = capsys.readouterr().out
            else:
                lines = code.replace("\\\n", " ").splitlines()
                printed = "".join(output_of(line) for line in lines if line.startswith("altruism"))

    return follow


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_and_print_what_it_shows(page, follow):
    follow(page)


def test_a_walk_through_that_shows_other_output_fails(tmp_path, follow):
    page = tmp_path / "first-mistake.md"
    page.write_text("```sh\naltruism init study\n```\n\n```text\nWrote nothing …\n```\n", encoding="utf-8")
    with pytest.raises(AssertionError, match=r"but its example prints\n *Wrote the sample study"):
        follow(page)


@pytest.mark.parametrize(
    ("shown", "fits"),
    [
        ("Kept 110 rows.\nDropped 3.", True),
        ("… 110 rows. …", True),
        ("Kept 110 rows.", False),
        ("… 10 rows. …", False),
        ("… Dropped … Kept …", False),
    ],
)
def test_shown_output_may_differ_only_by_spacing_and_marked_cuts(shown, fits):
    assert is_excerpt(shown, "Kept  110 rows. Dropped 3.\n") == fits


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_is_what_the_code_says():
    for name, text in runpy.run_path(str(ROOT / "docs" / "build_reference.py"))["pages"]().items():
        assert (ROOT / "docs" / "reference" / name).read_text(encoding="utf-8") == text, "run docs/build_reference.py"

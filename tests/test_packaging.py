import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = ("cli", "data", "experiment", "reports", "survey", "theory")
ROOT_FILES = [ROOT / "__init__.py", ROOT / "py.typed"]
FILES = ROOT_FILES + [
    file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if file.is_file() and file.suffix != ".pyc"
]


def test_the_wheel_holds_every_file_and_works_on_its_own(tmp_path):
    for file in (*FILES, *(ROOT / name for name in ("pyproject.toml", "README.md", "LICENSE"))):
        (copy := tmp_path / "source" / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, tmp_path / "source"]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(tmp_path / "site")
    assert packed == {f"altruism/{file.relative_to(ROOT).as_posix()}" for file in FILES}
    script = "from altruism import reports; reports.write_report(formats='html'); print(reports.__file__)"
    unpacked = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    used = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=unpacked, check=True, capture_output=True, text=True
    )
    assert used.stdout.startswith(str(tmp_path / "site")) and (tmp_path / "report" / "report.html").exists()


def test_nothing_tells_users_to_install_from_an_index():
    pages = [*FILES, *ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *(ROOT / "docs").glob("*.ipynb")]
    assert [page.name for page in pages if re.search(rb"pip install[^\w\n]+(user-)?altruism", page.read_bytes())] == []


def test_help_loads_no_scientific_library():
    script = "import sys, altruism.cli; print(sorted({'numpy', 'pandas', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_the_root_package_has_its_version_and_parts(altruism):
    import altruism as package

    assert altruism("--version").out == f"altruism {package.__version__}\n"
    assert {"survey", "theory"} <= set(dir(package)) and "count" in dir(package.survey)

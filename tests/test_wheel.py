"""The wheel, away from the checkout, in a folder with spaces and Greek letters in its name."""

import csv
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_every_command_works_from_the_wheel(tmp_path):
    source, home = tmp_path / "source", tmp_path / "δέντρα και δάση"
    for name in ("autograder", "course_lib", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    (wheel,) = source.glob("dist/*.whl")
    wheel = wheel.rename(tmp_path / wheel.name)
    shutil.rmtree(source)

    # A new environment that borrows this one's dependencies, but not its treecourse.
    run(sys.executable, "-m", "venv", "--without-pip", home / "env", cwd=tmp_path)
    where = {"base": home / "env", "platbase": home / "env"}
    packages, scripts = (Path(sysconfig.get_path(n, "venv", where)) for n in ("purelib", "scripts"))
    python, treecourse = scripts / "python", scripts / "treecourse"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel, cwd=home)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert str(home) in run(python, "-c", "import course_lib; print(course_lib.__file__)", cwd=home)

    run(treecourse, "start", "η δουλειά μου", "--lang", "ru", "--no-launch", cwd=home)
    assert len(list(home.glob("η δουλειά μου/*.ipynb"))) == 15
    run(treecourse, "init", "το μάθημα", "--lang", "el", cwd=home)
    model = "το μάθημα/source/a1_impurity/a1_impurity.ipynb"
    for sandbox in ("landlock", "best"):
        options = ["--student", sandbox, "--sandbox", sandbox, "--course", "το μάθημα"]
        assert "Landlock" in run(treecourse, "grade", "a1_impurity", model, *options, cwd=home)
    run(treecourse, "export", "a1_impurity", "--course", "το μάθημα", "-o", "marks.csv", cwd=home)
    with (home / "marks.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["score"]) for row in csv.DictReader(file)] == [8, 8]
    run(treecourse, "demo", cwd=home)
    assert (home / "demo-course/reports/a2_gain.html").is_file()

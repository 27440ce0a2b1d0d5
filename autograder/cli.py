"""The `treecourse` command: its arguments. The work is in `commands`."""

import argparse
import atexit
import gc
import importlib
import io
import keyword
import os
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from autograder.errors import CourseError


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="treecourse", description="A course on decision trees and random forests."
    )
    top.add_argument("--version", action="version", version=version("treecourse"))
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *, marks: bool = False) -> argparse.ArgumentParser:
        # A flag that is not given is left out, so its default is that of the command's `run`.
        sub = commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )
        if marks:
            sub.add_argument("assignment", metavar="ID", help="such as a2_gain")
            sub.add_argument("--course", type=Path, default=Path(), help="default: this folder")
        return sub

    def sandbox_options(sub: argparse.ArgumentParser) -> None:
        group = sub.add_mutually_exclusive_group()
        kinds = ["best", "bubblewrap", "landlock", "user"]
        group.add_argument("--sandbox", choices=kinds, default="best", help="default: best")
        group.add_argument(
            "--no-sandbox",
            dest="sandbox",
            action="store_const",
            const="none",
            help="run students' code unconfined, with your own rights",
        )

    sub = command("start", "make your own copy of the course, and open it in JupyterLab")
    sub.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default=None, help="default: my-course"
    )
    sub.add_argument("--lang", default="en", help="en, el or ru")
    sub.add_argument("--no-launch", action="store_true", default=False, help="only make the copy")

    sub = command("progress", "show which exercises pass, and what comes next")
    sub.add_argument(
        "folder", metavar="DIR", type=Path, nargs="?", default=None, help="default: my-course"
    )

    sub = command("init", "make an nbgrader course, with a handout for each assignment")
    sub.add_argument("folder", metavar="COURSE", type=Path)
    sub.add_argument(
        "--lang", action="append", default=None, help="en, el or ru; repeat it for a mixed class"
    )
    sub.add_argument(
        "--from", dest="earlier", metavar="OLD", type=Path, help="take this course's content"
    )

    sub = command("add", "add an assignment to a course, or exercises to one", marks=True)
    sub.add_argument("exercises", metavar="EXERCISE", nargs="*", default=[], help="from exercises/")
    sub.add_argument("--points", type=float, help="for each new exercise; default: 1")

    sub = command("publish", "check your assignments, and make their releases and handouts")
    sub.add_argument("assignments", metavar="ID", nargs="*", default=[], help="default: all")
    sub.add_argument("--course", type=Path, default=Path(), help="default: this folder")
    sub.add_argument("--lang", action="append", help="a further language to hand out")

    sub = command("grade", "mark a class's work", marks=True)
    sub.add_argument(
        "download",
        metavar="SUBMISSIONS",
        type=Path,
        nargs="?",
        default=None,
        help="an LMS zip, a folder or a notebook; default: the course's submitted/",
    )
    sub.add_argument("--student", help="whose work a single notebook is, or whom to regrade")
    sub.add_argument("--layout", metavar="NAME", help="what kind of download it is")
    sub.add_argument("--regrade", action="store_true", help="mark again, and list what moved")
    sub.add_argument("--jobs", metavar="N", type=positive, help="default: one for each core")
    sub.add_argument("--scheduler", metavar="ADDRESS", help="mark on this Dask cluster")
    sandbox_options(sub)

    sub = command("marking", "write the pages for marking by hand, or take their marks", marks=True)
    sub.add_argument("--markers", metavar="A,B", help="share the class among these people")
    sub.add_argument("--merge", metavar="FILE", type=Path, nargs="+", help="what the markers saved")

    purpose = "write an assignment's marks and feedback or, with the ID all, the term's totals"
    sub = command("export", purpose, marks=True)
    sub.add_argument("--roster", metavar="FILE", type=Path, help="the class list, for all")
    sub.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    sub.add_argument(
        "--sheet", metavar="LMS_FILE", type=Path, help="your LMS's grade sheet, to fill"
    )
    sub.add_argument("--column", help="the sheet's column to fill")
    sub.add_argument("--overwrite", action="store_true", help="replace marks that the sheet has")
    sub.add_argument("--force", action="store_true", help="replace FILE, whatever it holds")

    sub = command("adjust", "settle one student's mark, lateness or excuse by hand", marks=True)
    sub.add_argument("student", metavar="STUDENT", help="as in the export's student column")
    sub.add_argument("--reason", metavar="TEXT", help="kept, and shown to them")
    sub.add_argument("--item", metavar="NAME", help="a column of the export; give --points too")
    sub.add_argument("--points", metavar="P", type=float, help="what that item earns")
    sub.add_argument("--days-late", metavar="N", type=int, help="0 lifts the penalty")
    sub.add_argument("--excuse", action="store_true", help="leave it out of their total")
    sub.add_argument("--undo", action="store_true", help="take back their adjustments")
    sub.add_argument("--roster", metavar="FILE", type=Path, help="for one with no work all term")

    sub = command("import", "take in marks that were given elsewhere, such as a paper quiz")
    sub.add_argument("name", metavar="NAME", help="what to call them in [weights]")
    sub.add_argument("file", metavar="FILE", type=Path, help="a CSV file of students and marks")
    sub.add_argument("--out-of", metavar="N", type=float, required=True, help="the full mark")
    sub.add_argument("--column", help="the column of marks, if there are several")
    sub.add_argument("--roster", metavar="FILE", type=Path, help="the class list")
    sub.add_argument("--course", type=Path, default=Path(), help="default: this folder")

    sub = command("demo", "make a synthetic class and grade it")
    sub.add_argument("folder", metavar="DIR", type=Path, nargs="?", default=Path("demo-course"))
    sandbox_options(sub)

    sub = command("book", "build a course as a static site")
    sub.add_argument("folder", metavar="DIR", type=Path)
    which = sub.add_mutually_exclusive_group()
    which.add_argument("--course", type=Path, help="default: the one that you are in, if any")
    which.add_argument("--built-in", action="store_true", help="the whole built-in course")
    sub.add_argument(
        "--without", metavar="NAME", nargs="+", action="extend", help="lessons or assignments"
    )
    sub.add_argument("--address", metavar="URL", help="where readers can get the course")
    sub.add_argument("--pyodide", metavar="DIR", type=Path, help="copy this Pyodide into the site")
    sub.add_argument("--draft", action="store_true", help="quicker: few positions of each slider")

    sub = command("quiz", "write a supervised test: forms and their key, or a bank for Moodle")
    sub.add_argument("folder", metavar="DIR", type=Path)
    sub.add_argument("--forms", metavar="N", type=positive, help="how many variants of a topic")
    sub.add_argument("--seed", metavar="S", type=int, help="the same seed gives the same forms")
    sub.add_argument("--lang", help="en, el or ru")
    sub.add_argument("--topics", metavar="A,B", help="such as entropy,gain")
    sub.add_argument("--format", choices=["paper", "moodle"], help="default: paper")
    sub.add_argument("--course", type=Path, help="default: the one that you are in, if any")

    sub = command("gradescope", "write an autograder zip for Gradescope", marks=True)
    sub.add_argument(
        "-o", "--output", metavar="FILE", type=Path, default=None, help="default: in the course"
    )
    sandbox_options(sub)
    return top


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def main(arguments: list[str] | None = None) -> int:
    """Each command is a module with a `run` function, imported only when it is asked for."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe's own encoding lacks Greek
            stream.reconfigure(encoding="utf-8", errors="replace")
    # The environment may not be activated, but nbgrader and Jupyter run its commands by name.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # nbformat's validator loads this optional parser if it can. It takes a second, and is unused.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make many lasting objects, which are slow to search for garbage, at the exit too.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    options = vars(parser().parse_args(arguments))
    try:
        name = options.pop("command")
        name += "_" if keyword.iskeyword(name) else ""
        module = importlib.import_module(f"autograder.commands.{name}")
        return module.run(**options) or 0
    except (CourseError, OSError) as error:
        print(f"treecourse: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("treecourse: stopped. Run it again to go on.", file=sys.stderr)
        return 130

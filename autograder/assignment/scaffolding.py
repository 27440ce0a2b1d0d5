"""What publishing adds to a student's cells, and how a grader takes it off again.

A set-up cell carries the course's files, and a guard tells a student who has not run it yet.
"""

import base64
import json
import re
import textwrap
import zlib
from functools import cache

from autograder import files
from autograder.runtime.checking.wording import wrapped
from autograder.runtime.language import _

GIVEN = "given"  # among the carried files, the folder of those that belong beside the notebook

# It must be readable by any Python 3. A traceback would show the packed text, so it allows none.
SET_UP = """\
# @title {title}
def _treecourse_set_up(packed):
    class Stop(Exception):
        def _render_traceback_(self):
            return [str(self)]

    import base64, importlib, pathlib, sys, tempfile, zlib

    if sys.version_info < (3, 11):
        raise Stop({too_old})
    try:
        import {modules}
    except ImportError:
        raise Stop({lacking}) from None
    try:
        home = getattr(sys, "_treecourse", None)
        if not (home and home.name.endswith("{digest}") and pathlib.Path(home.name).is_dir()):
            home = tempfile.TemporaryDirectory("{digest}", ignore_cleanup_errors=True)
            for name in list(sys.modules):
                if name.partition(".")[0] in ("autograder", "course_lib"):
                    del sys.modules[name]
            sys.path.insert(0, home.name)
            sys._treecourse = home
        for part in packed.split():
            name, _, content = zlib.decompress(base64.b64decode(part)).partition(b"\\0")
            folder, _, rest = name.decode().partition("/")
            path = pathlib.Path(*[rest] if folder == "{given}" else [home.name, folder, rest])
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        importlib.invalidate_caches()
    except OSError as error:
        raise Stop({cannot_write} + " " + str(error)) from None
    except (ValueError, zlib.error):
        raise Stop({damaged}) from None
    print({done})


_treecourse_set_up("{packed}")
"""
# Loose enough to know the cells after a formatter has been over them.
CARRIED = re.compile(
    r"^(?:# ?@title.*\n+)?def _treecourse_set_up\(.*\n(?:[ \t].*\n|\n)*+"
    r"|^_treecourse_set_up\(\s*.*(?:\n\))?\n*",
    re.MULTILINE,
)
GUARDED = re.compile(
    r"""if ["'](?:check|_treecourse_set_up)["'] in dir\(\):\n((?s:.*))\n"""
    r"else:\n +print\(\s*.*\s*\)\s*"
)


def set_up_code(carried: dict[str, bytes], needs: dict[str, str], names: list[str]) -> str:
    """Code, worded in the language in use, that unpacks these files ahead of any installed ones.

    `needs` has pip's name for each module that must be there. `names` are what the cell imports.
    """
    packed = " ".join(_packed(path, content) for path, content in carried.items())
    lacking = _("This notebook needs more packages: run {command} in a new cell, then this again.")
    done = _("The set-up is done.")
    if names:
        done += " " + _("You can use: {names}").format(names=", ".join(names))
    return SET_UP.format(
        title=_("Set-up: run this cell first. There is nothing to read or change in it."),
        too_old=_quoted(_("This notebook needs Python 3.11 or newer.")),
        modules=", ".join(needs) or "sys",
        lacking=_quoted(lacking.format(command=f"%pip install {' '.join(needs.values())}")),
        cannot_write=_quoted(_("The set-up could not write its files:")),
        damaged=_quoted(_("This cell has been damaged: copy it from a fresh handout.")),
        done=_quoted(wrapped(done)),
        given=GIVEN,
        digest=files.digest(packed.encode()),
        packed=packed,
    )


def guarded(source: str, sign: str) -> str:
    """The cell's code, to run only if the first cell has defined the name `sign`."""
    reminder = _quoted(_("Nothing is set up yet. Run the first code cell, then your own cells."))
    body = textwrap.indent(source.strip(), "    ")
    return f'if "{sign}" in dir():\n{body}\nelse:\n    print({reminder})'


def without_scaffolding(source: str) -> str:
    """A cell as its author wrote it, with whatever the student added."""
    source = CARRIED.sub("", source)
    inside = GUARDED.fullmatch(source)
    return textwrap.dedent(inside[1]) if inside else source


def unpacked(source: str) -> dict[str, bytes]:
    """The files that a cell carries. ValueError if they are damaged, or packed in another way."""
    packed = " ".join(re.findall(r'^_treecourse_set_up\(\s*"(.*)"', source, re.MULTILINE))
    try:
        parts = [zlib.decompress(base64.b64decode(part)) for part in packed.split()]
    except zlib.error as error:
        raise ValueError(error) from error
    return {name.decode(): content for name, content in (part.split(b"\0", 1) for part in parts)}


@cache  # most files travel with every notebook
def _packed(path: str, content: bytes) -> str:
    return base64.b64encode(zlib.compress(path.encode() + b"\0" + content)).decode()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)

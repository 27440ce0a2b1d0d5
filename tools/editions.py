"""Build the notebooks that readers open, in every language, from notebooks/source."""

import argparse
import hashlib
import json
import os
import re
import sys
import tempfile
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from autograder.assignment.notebook import role_of
from autograder.errors import CourseError
from autograder.publishing.clearing import cleared, with_guidance
from autograder.publishing.forms import instructor_notebook
from autograder.publishing.reveals import fold
from autograder.publishing.sources import (
    edition_folder,
    is_assignment,
    is_widget,
    notebook_names,
    source_notebook,
    translations,
)
from autograder.runtime.language import _
from course_lib import language as course_language
from course_lib.language import languages, speaking
from tools.catalogues import Catalogue

SECONDS_PER_CELL = 300


def run_lesson(lesson: NotebookNode) -> NotebookNode:
    """Run a lesson in place, in an empty folder, with this Python and no personal settings."""
    import_module("matplotlib.font_manager")  # or the first lesson reports building the font cache
    where = "{language}/{name}".format(**lesson.metadata.treecourse)
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"IPYTHONDIR": folder, "OMP_NUM_THREADS": "1"}
        environment.pop("MPLBACKEND", None)
        client = NotebookClient(
            lesson,
            km=_kernel_manager(Path(folder)),
            timeout=SECONDS_PER_CELL,
            record_timing=False,
            store_widget_state=False,
            extra_arguments=["--IPKernelApp.log_level=ERROR"],
        )
        language_info = lesson.metadata.language_info
        try:
            client.execute(cwd=folder, env=environment, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError) as error:
            raise CourseError(f"{where}: {strip_ansi(str(error))}") from error
        lesson.metadata.language_info = language_info  # the kernel's own names its version

    for cell in [cell for cell in lesson.cells if cell.cell_type == "code"]:
        cell.outputs = _with_prints_joined(cell.outputs)
        for output in cell.outputs:
            if fault := _fault(cell, output):
                raise CourseError(f"{where}: this cell {fault}\n\n{cell.source}")
            _describe_figure(cell, output)
        if is_widget(cell):
            cell.outputs, cell.execution_count = [], None
    return lesson


def _with_prints_joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """A kernel sends text in pieces. nbclient would join them even across a figure."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def _kernel_manager(folder: Path) -> AsyncKernelManager:
    """Kernels that start together can pick the same TCP port, so socket files are preferred."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if os.name == "posix":
        manager.transport, manager.ip = "ipc", str(folder / "kernel")
    return manager


def _images(output: NotebookNode) -> list[str]:
    return [mime for mime in output.get("data", {}) if mime.startswith("image/")]


def _fault(cell: NotebookNode, output: NotebookNode) -> str | None:
    """Why an output cannot be published, if it cannot."""
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    if output.get("name") == "stderr":
        return f"writes to stderr: {text}"
    if is_widget(cell):
        return None
    if "application/vnd.jupyter.widget-view+json" in data:
        return 'shows a widget but lacks tags=["widget"]'
    if _images(output):
        return None if cell.metadata.get("alt") else 'shows a figure but lacks alt="..."'
    if re.search(r" at 0x[0-9a-fA-F]+", text) or str(Path(__file__).parents[1]) in text:
        return f"shows an address or a path, which differs from run to run: {text}"
    return None


def _describe_figure(cell: NotebookNode, output: NotebookNode) -> None:
    """Put the cell's alt text on an image, and in the plain text that stands in for it."""
    for mime in _images(output):
        output.metadata.setdefault(mime, {})["alt"] = cell.metadata.get("alt", "")
        output.data["text/plain"] = cell.metadata.get("alt", "")


def edition_path(name: str, language: str) -> Path:
    """Where a generated notebook is."""
    return edition_folder(language) / f"{name}.ipynb"


def is_stale(name: str, language: str) -> bool:
    """Whether a generated notebook is missing, edited by hand, or older than what it is made of."""
    path = edition_path(name, language)
    if not path.exists():
        return True
    built = nbformat.read(path, as_version=4)
    recorded = built.metadata.get("treecourse", {}).get("fingerprint")
    wanted = _fingerprint(_unexecuted(name, language), language)
    return not recorded == wanted == _fingerprint(built, language)


def build_notebook(name: str, language: str) -> Path:
    """Write a lesson with its outputs, or an assignment as a student gets it."""
    notebook = _unexecuted(name, language)
    notebook.metadata.treecourse.fingerprint = _fingerprint(notebook, language)
    if not is_assignment(name):
        fold(run_lesson(notebook))
    path = edition_path(name, language)
    path.parent.mkdir(exist_ok=True)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return path


def _unexecuted(name: str, language: str) -> NotebookNode:
    if is_assignment(name):
        return _learners_assignment(name, language)
    return source_notebook(name, language)


def _learners_assignment(name: str, language: str) -> NotebookNode:
    """A learner has the reference installed, so the last hint of each exercise is its solution."""
    notebook = with_guidance(cleared(instructor_notebook(name, language)))
    with speaking(language):
        title = _("Still stuck?")
        text = _("For a model answer, run {code} in a new cell. Then write yours from memory.")
    for task, answer in pairwise(notebook.cells):
        if (
            answer.cell_type == "code"
            and role_of(answer).is_filled_in
            and task.cell_type == "markdown"
        ):
            hint = text.format(code=f'`from autograder import solution; solution("{answer.id}")`')
            task.source += f"\n\n<details><summary>{title}</summary>\n\n{hint}\n\n</details>"
    return notebook


def _fingerprint(notebook: NotebookNode, language: str) -> str:
    """A digest of a notebook's cells and, for a lesson, of the labels that its figures draw on."""
    cells = [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
    labels = {}
    if not is_assignment(notebook.metadata.get("treecourse", {}).get("name", "")):
        labels = translations(Catalogue("course_lib", language, course_language.PACKAGE).path)
    contents = json.dumps([cells, sorted(labels.items())], sort_keys=True)
    return hashlib.sha256(contents.encode()).hexdigest()[:16]


def main(arguments: list[str] | None = None) -> int:
    """Rebuild what is stale. A notebook that fails keeps its old file and stops no other."""
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every notebook")
    parser.add_argument("--lang", action="append", choices=languages(), help="default: all")
    parser.add_argument("--force", action="store_true", help="also rebuild what is up to date")
    options = parser.parse_args(arguments)
    failed = False
    for language in options.lang or languages():
        for name in options.names or notebook_names():
            try:
                if options.force or is_stale(name, language):
                    path = build_notebook(name, language)
                    print(f"built {language}/{path.name}, {path.stat().st_size // 1000} KB")
            except CourseError as error:
                print(error, file=sys.stderr)
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

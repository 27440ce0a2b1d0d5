"""Fit notebooks to a site that has no kernel, and write the front pages."""

import base64
import re
import shlex
from dataclasses import dataclass
from html import escape, unescape
from io import BytesIO
from urllib.parse import quote, unquote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from PIL import Image

from autograder import files
from autograder.assignment.notebook import Role, read_cell, role_of
from autograder.problems.topics import lesson_problems
from autograder.publishing.book.editions import Chapter, Edition
from autograder.publishing.book.lite import BrowserPython, packages_for
from autograder.publishing.book.rendering import render
from autograder.publishing.clearing import BEGIN
from autograder.publishing.lone import LINK_TO_NOTEBOOK
from autograder.publishing.passages import FORMULA
from autograder.publishing.reveals import fold, is_reveal
from autograder.publishing.sources import assignment_names, lesson_names, source_notebook
from autograder.runtime.language import _
from course_lib.language import speaking

NOTEBOOK_ONLY = "notebook-only"  # the tag of a cell that makes sense only in Jupyter
PROBLEMS_PER_TOPIC = 10
_LINK_OUTSIDE_CODE = re.compile(r"`[^`]+`|(?<!!)\[([^][]*)\]\(([^()\s]+)\)")
_SUMMARY = re.compile(r"<summary>.*?</summary>", re.DOTALL)
_PICTURE = re.compile(r'<img src="data:image/png;base64,([^"]*)" alt="([^"]*)">')


@dataclass(frozen=True)
class Picture:
    """A figure that a lesson shows."""

    address: str  # from the edition's folder
    alt: str
    size: tuple[int, int]


class Pages:
    """An edition's pages, as notebooks for Sphinx. `files` gathers what they link to."""

    def __init__(self, edition: Edition, python: BrowserPython) -> None:
        self.edition, self.python = edition, python
        self.files: dict[str, bytes] = {}
        self.pictures: list[Picture] = []
        with speaking(edition.language):
            self.notebooks = {c.name: self._lesson(c) for c in edition.lessons}
            self.notebooks |= {c.name: self._assignment(c) for c in edition.assignments}

    def _lesson(self, chapter: Chapter) -> NotebookNode:
        page = chapter.read()
        page.cells = [cell for cell in page.cells if not _is_for_jupyter(cell)]
        if chapter.name in lesson_names():
            _add_practice(page, chapter.name, self.edition.language)
        return self._finished(page, chapter, is_lesson=True)

    def _assignment(self, chapter: Chapter) -> NotebookNode:
        page = chapter.read()
        page.cells = [cell for cell in _tasks(page.cells) if not _is_for_jupyter(cell)]
        return self._finished(page, chapter, is_lesson=False)

    def _finished(self, page: NotebookNode, chapter: Chapter, is_lesson: bool) -> NotebookNode:
        names = [each.name for each in self.edition.chapters]
        for cell in page.cells:
            if cell.cell_type == "markdown":
                text = keep_links_to(names, _with_attachments(cell))
                cell.source = _SUMMARY.sub(_mark_formulas, text)
            elif cell.cell_type == "code":
                self._show_outputs(cell, page.metadata)
        title = _take_title(page) or chapter.name
        page.cells.insert(0, new_markdown_cell(f"# {title}\n\n{self._buttons(chapter, is_lesson)}"))
        page.cells.append(new_markdown_cell(render("finished.html", is_lesson=is_lesson)))
        page.metadata = NotebookNode(language_info={"name": "python", "pygments_lexer": "ipython3"})
        page.nbformat_minor = 5  # the first with cell ids
        for number, cell in enumerate(page.cells):
            cell.id = f"cell-{number}"
        return page

    def _buttons(self, chapter: Chapter, is_lesson: bool) -> str:
        if not any(cell.cell_type == "code" for cell in chapter.read().cells):
            return ""
        path = quote(f"{self.edition.language}/{chapter.path}")
        download = f"../lite/files/{path}"
        if chapter.beside and not chapter.is_held_back:
            self.files[f"{chapter.name}.zip"] = files.zipped(chapter.files.items())
            download = quote(f"{chapter.name}.zip")
        needed = packages_for(chapter)
        return render(
            "buttons.html",
            is_lesson=is_lesson,
            is_held_back=chapter.is_held_back,
            path=path,
            download=download,
            needed=needed,
            lacking=[package for package in needed if package not in self.python.modules],
            can_draw=self.python.can_draw,
        )

    def _show_outputs(self, cell: NotebookNode, metadata: NotebookNode) -> None:
        """An answer stays folded, and each picture becomes a file that is fetched when needed."""
        cell.outputs = [output for output in cell.outputs if output.output_type != "error"]
        if (
            is_reveal(cell)
            and cell.outputs
            and not _html_of(cell.outputs[0]).startswith("<details")
        ):
            fold(NotebookNode(cells=[cell], metadata=metadata))  # its author has run it again
        for place, output in enumerate(cell.outputs):
            html = _html_of(output)
            if png := output.get("data", {}).get("image/png"):
                alt = escape(cell.metadata.get("alt") or output.data.get("text/plain", ""))
                html = f'<img src="data:image/png;base64,{png}" alt="{alt}">'
            if html:
                html = _PICTURE.sub(self._as_file, html)
                cell.outputs[place] = new_output("display_data", {"text/html": html})

    def _as_file(self, image: re.Match[str]) -> str:
        png = base64.b64decode(image[1])
        address, size = f"figures/{files.digest(png)}.png", Image.open(BytesIO(png)).size
        self.files[address] = png
        self.pictures.append(Picture(address, unescape(image[2]), size))
        shape = f'width="{size[0]}" height="{size[1]}"'
        return f'<img loading="lazy" src="{address}" alt="{image[2]}" {shape}>'

    def title_of(self, name: str) -> str:
        return self.notebooks[name].cells[0].source.partition("\n")[0].removeprefix("# ")

    def route(self) -> list[str]:
        """The order to work in: a built-in assignment comes after the lessons that it follows."""
        places = {chapter.name: (chapter.name, 0) for chapter in self.edition.lessons}
        last = max(places, default="")
        for chapter in self.edition.assignments:
            places[chapter.name] = (_lesson_before(chapter.name) or last, 1)
        return sorted(places, key=places.__getitem__)

    def front(self, address: str | None) -> str:
        """The edition's first page, in Sphinx's Markdown."""
        edition = self.edition
        with speaking(edition.language):
            parts = [f"# {edition.title}", self.go_on("."), self.ways_in(address, ".")]
            contents = {_("Lessons"): edition.lessons, _("Assignments"): edition.assignments}
        for caption, chapters in contents.items():
            options = [":maxdepth: 1", f":caption: {caption}", ""]
            names = [chapter.name for chapter in chapters]
            parts += ["\n".join(["```{toctree}", *options, *names, "```"])] if names else []
        return "\n\n".join(parts)

    def go_on(self, folder: str) -> str:
        """`folder` leads from the page that shows this to the edition's pages."""
        route = [{"name": name, "title": self.title_of(name)} for name in self.route()]
        with speaking(self.edition.language):
            return render("go_on.html", route=route, folder=folder)

    def ways_in(self, address: str | None, folder: str) -> str:
        with speaking(self.edition.language):
            return render(
                "ways_in.html",
                edition=self.edition,
                folder=folder,
                picture=next(iter(self.pictures), None),
                address=address,
                quote=shlex.quote,
            )


def site_front(editions: list[Pages], address: str | None) -> str:
    """The page at the site's own address: the first edition's, with links to the others."""
    first = editions[0].edition
    with speaking(first.language):
        return render(
            "front.html",
            editions=[pages.edition for pages in editions],
            go_on=[pages.go_on(pages.edition.language) for pages in editions],
            ways_in=editions[0].ways_in(address, first.language),
        )


def keep_links_to(pages: list[str], markdown: str) -> str:
    """A link to a file that the book has no page for becomes plain text."""

    def keep_if_it_leads_somewhere(link: re.Match[str]) -> str:
        text, target = link.groups()
        if target is None or ":" in target:
            return link[0]
        file = unquote(target.partition("#")[0])
        if not file or file.removesuffix(".ipynb") in pages:
            return link[0]
        return text

    return _LINK_OUTSIDE_CODE.sub(keep_if_it_leads_somewhere, markdown)


def _is_for_jupyter(cell: NotebookNode) -> bool:
    return NOTEBOOK_ONLY in cell.metadata.get("tags", []) or cell.cell_type == "raw"


def _html_of(output: NotebookNode) -> str:
    return output.get("data", {}).get("text/html", "")


def _tasks(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells up to the last that is marked, with its points in the place of each such cell."""
    tasks: list[NotebookNode] = []
    end = len(cells)
    for cell in cells:
        cell.source = cell.source.replace(BEGIN.strip(), "").strip()
        role = role_of(cell)
        if cell.source and (role is Role.TASK or not role.has_points):
            tasks.append(cell)
        if role.has_points:
            points = _("Points: {points}").format(points=f"{read_cell(cell).points:g}")
            tasks.append(new_markdown_cell(f'<p class="points unsearched">{escape(points)}</p>'))
            end = len(tasks)
    return tasks[:end]


def _add_practice(page: NotebookNode, name: str, language: str) -> None:
    """The lesson's problems go before its take-away, or else at its end."""
    number = name.partition("_")[0].lstrip("0")
    if not (problems := lesson_problems(number, language, PROBLEMS_PER_TOPIC)):
        return
    listed = [{"topic": topic, "drawn": drawn} for topic, drawn in problems.items()]
    heading, next_heading = _("Practice"), _("Take-away")
    section = f"## {heading}\n\n{render('practice.html', problems=listed)}\n\n"
    take_away = re.compile(rf"^(?=## {re.escape(next_heading)}$)", re.MULTILINE)
    for cell in page.cells:
        if cell.cell_type == "markdown" and (found := take_away.search(cell.source)):
            cell.source = cell.source[: found.start()] + section + cell.source[found.start() :]
            return
    page.cells.append(new_markdown_cell(section))


def _take_title(page: NotebookNode) -> str:
    """Remove the first-level heading that the prose begins with, if it does, and return it."""
    for cell in [cell for cell in page.cells if cell.cell_type == "markdown"][:1]:
        line, _newline, rest = cell.source.lstrip().partition("\n")
        if line.startswith("# "):
            cell.source = rest
            return line.removeprefix("# ").strip()
    return ""


def _with_attachments(cell: NotebookNode) -> str:
    """Jupyter keeps a pasted picture inside its cell."""
    text = cell.source
    for name, bundle in cell.pop("attachments", {}).items():
        for kind, data in bundle.items():
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", f"data:{kind};base64,{data}")
    return text


def _mark_formulas(html: re.Match[str]) -> str:
    """Jupyter finds dollar maths inside HTML by itself, but MyST does not."""
    return FORMULA.sub(
        lambda formula: rf'<span class="math">\({escape(formula[0].strip("$"))}\)</span>', html[0]
    )


def _lesson_before(assignment: str) -> str:
    """The last of those that a built-in assignment's opening names."""
    if assignment not in assignment_names():
        return ""
    opening = source_notebook(assignment, "en").cells[0].source
    named = [name for _text, name in LINK_TO_NOTEBOOK.findall(opening)]
    return max(set(named) & set(lesson_names()), default="")

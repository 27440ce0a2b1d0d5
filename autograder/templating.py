"""Every page is made here, from a template that escapes all that it shows."""

import posixpath
from functools import lru_cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.runtime.language import _
from course_lib.language import speaking


def _emphasis(state: StateInline, silent: bool) -> bool:
    """A star straight after a letter, digit or bracket opens nothing, so 2*p*q keeps its stars."""
    before, held = state.src[state.pos - 1 : state.pos], len(state.delimiters)
    found = emphasis.tokenize(state, silent)
    if before.isalnum() or before in (")", "]", "}"):
        for delimiter in state.delimiters[held:]:
            delimiter.open = False
    return found


# Tags stay text, and a picture becomes a link. A formula keeps its TeX, stars and all.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True})
_MARKDOWN.enable(["table", "strikethrough"]).disable("image")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
_MARKDOWN.inline.ruler.at("emphasis", _emphasis)


@lru_cache(maxsize=200)  # an assignment's own text is in every student's notebook
def markdown(text: str) -> Markup:
    """Markdown as HTML that can run nothing and fetch nothing."""
    return Markup(_MARKDOWN.render(text))


def points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


class _Templates(Environment):
    def join_path(self, template: str, parent: str) -> str:
        """One template names another by the way from its own folder."""
        return posixpath.normpath(posixpath.join(posixpath.dirname(parent), template))


_TEMPLATES = _Templates(
    loader=PackageLoader("autograder", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(points=points, markdown=markdown)
_TEMPLATES.globals.update(_=_)


def render(template: str, language: str, **values: Any) -> str:
    """`template` is a path in this package, such as "reports/templates/report.html"."""
    with speaking(language):
        return _TEMPLATES.get_template(template).render(language=language, **values)

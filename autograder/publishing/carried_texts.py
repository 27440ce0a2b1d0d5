"""Cutting the feedback's translations down to the texts that one notebook can show.

Whole, they would be nearly half of what a notebook carries.
"""

import ast
import io
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

from autograder.remembering import remembered
from autograder.runtime.language import _
from course_lib.language import languages, speaking


class UndatedCatalog(Catalog):
    """A catalogue whose file changes only when its entries do."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [("Language", str(self.locale)), ("Content-Type", "text/plain; charset=utf-8")]


@remembered
def texts_in_code(code: bytes) -> set[str]:
    constants = [node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    return {value for value in constants if isinstance(value, str)}


@cache  # most lessons carry the same texts
def catalogues_of(texts: frozenset[str]) -> dict[str, bytes]:
    """The files, by their paths. Each language has one: `set_language` works in a handout too."""
    found = {}
    for language in languages():
        with speaking(language):
            translated = {text: _(text) for text in texts if text and _(text) != text}
        if translated:
            catalogue, file = UndatedCatalog(language, fuzzy=False), io.BytesIO()
            for text, translation in translated.items():
                catalogue.add(text, translation)
            write_mo(file, catalogue)
            found[f"autograder/locale/{language}/LC_MESSAGES/autograder.mo"] = file.getvalue()
    return found

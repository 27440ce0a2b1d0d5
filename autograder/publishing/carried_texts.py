"""Cutting the feedback's translations down to the texts that one notebook can show.

Whole, they would be nearly half of what a notebook carries.
"""

import ast
import io
from datetime import UTC, datetime
from functools import cache

from autograder.remembering import remembered
from autograder.runtime.language import _
from course_lib.language import languages, speaking

UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same texts give the same bytes


@remembered
def texts_in_code(code: bytes) -> set[str]:
    constants = [node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    return {value for value in constants if isinstance(value, str)}


@cache  # most lessons carry the same texts
def catalogues_of(texts: frozenset[str]) -> dict[str, bytes]:
    """The files, by their paths. Each language has one: `set_language` works in a handout too."""
    from babel.messages.catalog import Catalog  # slow to import, and `grade` seldom needs it
    from babel.messages.mofile import write_mo

    found = {}
    for language in languages():
        with speaking(language):
            translated = {text: _(text) for text in texts if text and _(text) != text}
        if translated:
            catalogue, file = Catalog(creation_date=UNDATED, revision_date=UNDATED), io.BytesIO()
            for text, translation in translated.items():
                catalogue.add(text, translation)
            write_mo(file, catalogue)
            found[f"autograder/locale/{language}/LC_MESSAGES/autograder.mo"] = file.getvalue()
    return found

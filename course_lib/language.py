"""The language of figures, tables and feedback. The texts are in gettext catalogues."""

import gettext
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_current = "en"
_terms: set[str] = set()  # the words of those of the course's own tables that are in use


def languages() -> list[str]:
    """English, and the code of every language that has a catalogue."""
    return ["en", *sorted(path.parent.name for path in PACKAGE.glob("locale/*/LC_MESSAGES"))]


def get_language() -> str:
    """The code of the language in use."""
    return _current


def set_language(code: str) -> None:
    """Word figures, tables and feedback in this language from now on."""
    global _current
    if code not in languages():
        raise ValueError(f"no language {code!r}; choose from {', '.join(languages())}")
    _current = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use a language for the length of a `with` block."""
    before = get_language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)


@cache
def catalogue(package: Path, code: str) -> gettext.NullTranslations:
    """The translations that a package keeps in its `locale` folder."""
    return gettext.translation(package.name, package / "locale", [code], fallback=True)


def _(text: str) -> str:
    """This text in the language in use."""
    return catalogue(PACKAGE, _current).gettext(text)


def term(word: str) -> str:
    """Have a column name or value of the course's own data shown in the reader's language."""
    _terms.add(word)
    return word


def keep_as_written(words: Iterable[object]) -> None:
    """Undo `term` for a reader's own words: their "M" may be a shirt size."""
    _terms.difference_update(words)


def shown(value: object) -> str:
    """A column name, category or label as a reader sees it. The data itself stays English."""
    if isinstance(value, float):
        return written(value, digits=6)
    text = str(value)
    return catalogue(PACKAGE, _current).pgettext("data", text) if text in _terms else text


def written(number: float, digits: int) -> str:
    """A number to so many digits, though a large one keeps its whole part and one decimal."""
    if abs(number) >= 10 ** (digits - 1):
        return f"{round(number, 1):.16g}"
    return f"{number:.{digits}g}"

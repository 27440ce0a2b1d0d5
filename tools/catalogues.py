"""Keep the gettext catalogues in step with the English text, and find what is wrong in them."""

import argparse
import ast
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.mofile import read_mo, write_mo
from babel.messages.pofile import write_po

from autograder.errors import CourseError
from autograder.publishing.carried_texts import UndatedCatalog
from autograder.publishing.passages import (
    FORMULA,
    HTML_TAG,
    INLINE_CODE,
    PLACEHOLDER,
    WORDS_IN_FORMULA,
    Kind,
)
from autograder.publishing.sources import (
    finished_entries,
    lesson_names,
    notebook_catalogue,
    notebook_names,
    read_catalogue,
    source_passages,
    translations,
)
from course_lib import language as course_language
from course_lib.language import languages

_LINK = re.compile(r"\]\([^()\s]*\)|https?://[^\s<>()]*[\w/]")
_NUMBER = re.compile(r"(?:(?<![\w)%])-)?\d+(?:[.,]\d+)*%?")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)(?<!\b0)[,\u00a0\u202f](?=\d{3}\b)")


def _formulas(text: str) -> list[str]:
    """Spacing is free, and the words inside \\text{...} are there to be translated."""
    formulas = FORMULA.findall(INLINE_CODE.sub(" ", text))
    return ["".join(WORDS_IN_FORMULA.sub(r"\\text{}", formula).split()) for formula in formulas]


def _numbers(text: str) -> list[str]:
    for checked_elsewhere in (INLINE_CODE, _LINK, PLACEHOLDER):
        text = checked_elsewhere.sub(" ", text)
    text = re.sub(r"\s%", "%", text.replace("\N{MINUS SIGN}", "-"))
    return _NUMBER.findall(_THOUSANDS_SEPARATOR.sub("", text))


def _placeholders(text: str) -> list[str]:
    """Each placeholder once, however often it is used, and any brace that belongs to none."""
    text = FORMULA.sub(" ", text)
    return [*set(PLACEHOLDER.findall(text)), *re.findall("[{}]", PLACEHOLDER.sub(" ", text))]


def _table_rows(text: str) -> list[str]:
    return ["|" * row.count("|") for row in re.findall(r"(?m)^\s*\|.*", text)]


_KEPT: dict[str, Callable[[str], list[str]]] = {
    "formulas": _formulas,
    "numbers": _numbers,
    "placeholders": _placeholders,
    "inline code": INLINE_CODE.findall,
    "HTML tags": lambda text: HTML_TAG.findall(FORMULA.sub(" ", text)),
    "heading levels": re.compile(r"(?m)^#+(?= )").findall,
    "links": _LINK.findall,
    "list items": lambda text: re.findall(r"(?m)^\s*([-*+]|\d+\.) ", FORMULA.sub("x", text)),
    "table rows": _table_rows,
}


def differences(english: str, translation: str, kinds: Collection[str] = ()) -> Iterator[str]:
    """Every way in which a translation departs from what it must keep. Order is free."""
    for what, find in _KEPT.items():
        wanted, got = Counter(find(english)), Counter(find(translation))
        if wanted != got:
            lost, added = list((wanted - got).elements()), list((got - wanted).elements())
            yield f"{what}: lost {lost}, added {added}"
    if Kind.COMMENT in kinds and "\n" in translation:
        yield "Python: a comment must stay on one line"
    if Kind.DOCSTRING in kinds and ('"""' in translation or translation.endswith('"')):
        yield "Python: these quotes would end the docstring"
    for kind, prefix in ((Kind.STRING, ""), (Kind.F_STRING, "f")):
        if kind in kinds and not _is_one_string(prefix, translation):
            yield f'Python: {prefix}"{translation}" is not one valid string'


def _is_one_string(prefix: str, contents: str) -> bool:
    try:
        ast.parse(f'{prefix}"{contents}"', mode="eval")
    except SyntaxError:
        return False
    return '"' not in re.sub(r"\\.", "", contents)


AUTOGRADER = Path(__file__).parents[1] / "autograder"
_JINJA = "jinja2.ext:babel_extract"
_EXTRACTORS = {".py": "python", ".html": _JINJA, ".xml": _JINJA}
# The marking functions, each with the context that its texts are looked up under.
_KEYWORDS = {"_": None, "N_": None, "term": "data"}


@dataclass(frozen=True)
class Catalogue:
    """The translation, into one language, of one notebook or one package."""

    name: str
    language: str
    package: Path | None = None

    @property
    def path(self) -> Path:
        """The .po file. A package's compiled .mo file lies beside it."""
        if self.package is None:
            return notebook_catalogue(self.name, self.language)
        return self.package / "locale" / self.language / "LC_MESSAGES" / f"{self.name}.po"

    def english(self) -> Catalog:
        """The texts to translate as they stand today, each with a note of where it is used."""
        template = Catalog()
        if self.package is None:
            for text, kind in source_passages(self.name):
                template.add(text, auto_comments=[kind.value])
            return template
        for path in sorted(self.package.rglob("*")):
            if method := _EXTRACTORS.get(path.suffix):
                where = path.relative_to(self.package).as_posix()
                for keyword, context in _KEYWORDS.items():
                    if f"{keyword}(" in path.read_text(encoding="utf-8"):
                        for found in extract_from_file(method, path, keywords={keyword: None}):
                            template.add(found[1], auto_comments=[where], context=context)
        return template

    def update(self) -> None:
        """Add new texts, drop unused ones, and mark as fuzzy those whose English has changed."""
        entries = read_catalogue(self.path)
        entries.update(self.english())
        self.save(entries)

    def save(self, entries: Catalog) -> None:
        """Write the .po file and, for a package, compile it."""
        header = f"# {self.name}, {Locale.parse(self.language).english_name}"
        undated = UndatedCatalog(self.language, header_comment=header, fuzzy=False)
        for message in entries:
            if message.id:
                message.flags &= {"fuzzy"}  # Babel takes the "% o" of "63% of" for a placeholder
                undated[message.id] = message
        text = BytesIO()
        write_po(text, undated, width=100, no_location=True)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(text.getvalue())
        if self.package is not None:
            with self.path.with_suffix(".mo").open("wb") as file:
                write_mo(file, undated)

    def problems(self) -> Iterator[str]:
        """Texts that are missing, fuzzy, obsolete or unfaithful, and a stale .mo file."""
        english, entries = self.english(), read_catalogue(self.path)
        for wanted in english:
            if not wanted.id:
                continue
            entry = entries.get(wanted.id, wanted.context)
            if entry is None or not entry.string:
                yield self._problem(wanted, "missing")
            elif entry.fuzzy:
                yield self._problem(wanted, "fuzzy")
            else:
                for fault in differences(str(wanted.id), str(entry.string), wanted.auto_comments):
                    yield self._problem(wanted, fault)
        for entry in [*entries, *entries.obsolete.values()]:
            if entry.id and english.get(entry.id, entry.context) is None:
                yield self._problem(entry, "obsolete")
        if self.package is not None and self._compiled() != finished_entries(entries):
            yield f"{self.language}/{self.name}: stale .mo file"
        if self.name == "autograder":
            yield from self._misquoted_headings(entries)

    def _compiled(self) -> dict[tuple[str, str], str]:
        if not self.path.with_suffix(".mo").exists():
            return {}
        with self.path.with_suffix(".mo").open("rb") as file:
            compiled = read_mo(file)
        for message in compiled:
            if isinstance(message.context, bytes):  # as Babel reads it from a .mo file
                message.context = message.context.decode()
        return finished_entries(compiled)

    def _misquoted_headings(self, entries: Catalog) -> Iterator[str]:
        """Feedback sends a student to a lesson's section by name, so the two must agree."""
        for lesson in lesson_names():
            for (_, text), there in translations(notebook_catalogue(lesson, self.language)).items():
                entry = entries.get(text[3:]) if re.fullmatch("## .+", text) else None
                if entry is not None and entry.string and entry.string != there[3:]:
                    yield self._problem(entry, f"section name: {lesson} has {there[3:]!r}")

    def _problem(self, message: Message, fault: str) -> str:
        return f"{self.language}/{self.name}: {fault}: {message.id[:70]!r}"


def catalogues(language: str) -> list[Catalogue]:
    """All that a language needs, whether or not the files exist yet."""
    try:
        known = language != "en" and str(Locale.parse(language)) == language
    except (ValueError, UnknownLocaleError):
        known = False
    if not known:
        raise CourseError(f"cannot translate into {language!r}; give a code such as de or pt_BR")
    return [
        Catalogue("course_lib", language, course_language.PACKAGE),
        Catalogue("autograder", language, AUTOGRADER),
        *(Catalogue(name, language) for name in notebook_names()),
    ]


def main(arguments: list[str] | None = None) -> int:
    """Update, compile or check catalogues. The exit status is 1 if anything is wrong."""
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("action", choices=["update", "compile", "check"])
    parser.add_argument("names", nargs="*", metavar="NAME", help="a notebook or a package")
    parser.add_argument("--lang", action="append", help="a new code starts a new language")
    options = parser.parse_intermixed_args(arguments)
    problems: list[str] = []
    try:
        for language in options.lang or languages()[1:]:
            by_name = {catalogue.name: catalogue for catalogue in catalogues(language)}
            for name in options.names or by_name:
                if name not in by_name:
                    raise CourseError(f"no catalogue {name!r}; choose from {', '.join(by_name)}")
                catalogue = by_name[name]
                if options.action == "update":
                    catalogue.update()
                elif options.action == "check":
                    problems += catalogue.problems()
                elif catalogue.package is not None and catalogue.path.exists():
                    catalogue.save(read_catalogue(catalogue.path))
    except CourseError as error:
        problems.append(str(error))
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())

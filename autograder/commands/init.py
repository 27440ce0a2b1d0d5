"""`treecourse init`: make a course and publish it. On a course that exists, only publish."""

from pathlib import Path

from autograder.assignment.course import SETTINGS_FILE
from autograder.commands.publish import publish
from autograder.publishing.courses import copy_course, main_language, make_course
from autograder.publishing.handouts import further_languages
from autograder.publishing.sources import edition_folder


def run(folder: Path, lang: list[str] | None, earlier: Path | None = None) -> int:
    for language in lang or []:
        edition_folder(language)  # refuses an unknown one before anything is made
    if earlier:
        copy_course(earlier, folder)
    is_new = not (folder / "source").exists()
    course = make_course(folder, lang[0] if lang else "en")
    status = publish(course, course.assignments, lang or [], untouched=is_new)
    print("Give students an assignment's .ipynb or its .zip, and the notebooks in lessons/.")
    if further := further_languages(course, []):
        print(
            f"Edit the notebooks in {folder / 'source'}, which are in {main_language(course)}: the "
            f"handouts in {', '.join(further)} are made from them. nbgrader's exchange offers "
            f"only {main_language(course)}."
        )
    print(f"Keep source/ and {SETTINGS_FILE} private: they hold the solutions and the seed.")
    return status

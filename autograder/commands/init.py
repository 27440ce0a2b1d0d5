"""`treecourse init`."""

from pathlib import Path

from autograder.publishing.courses import init_course


def run(folder: Path, lang: list[str] | None) -> None:
    init_course(folder, lang or ["en"])
    print(f"The course is in {folder}. Give students the zips in {folder / 'handouts'}.")
    print(f"Keep {folder / 'source'} private: it holds the solutions and the hidden cases' seed.")

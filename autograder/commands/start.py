"""`treecourse start`."""

from pathlib import Path

from autograder.commands.shared import LEARNERS_FOLDER
from autograder.publishing.learners import copy_edition, launch


def run(folder: Path | None, lang: str, no_launch: bool) -> int:
    folder = folder or (LEARNERS_FOLDER if lang == "en" else Path(f"{LEARNERS_FOLDER}-{lang}"))
    copied, kept = copy_edition(folder, lang)
    print(
        f"Your course is in {folder}: {copied} notebooks copied, {kept} left as they were.",
        flush=True,
    )
    return 0 if no_launch else launch(folder)

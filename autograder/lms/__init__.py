"""Downloads from a learning management system in, grade sheets out. See docs/lms.md."""

from autograder.lms.downloads import Download, open_download
from autograder.lms.listing import NOTEBOOK
from autograder.lms.results import Result, plain_csv
from autograder.lms.sheets import FilledSheet, fill_sheet
from autograder.lms.students import Student, feedback_name, student_named
from autograder.lms.submissions import File, Submission

__all__ = [
    "NOTEBOOK",
    "Download",
    "File",
    "FilledSheet",
    "Result",
    "Student",
    "Submission",
    "feedback_name",
    "fill_sheet",
    "open_download",
    "plain_csv",
    "student_named",
]

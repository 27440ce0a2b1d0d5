"""The one error that the command line shows as a message instead of a traceback."""


class CourseError(Exception):
    """Something the user can put right. The message names the cause."""

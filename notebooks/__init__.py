"""The course notebooks, installed as `course_notebooks`: `source/` and one folder per edition."""

"""One module for each command. Only here do publishing and grading meet."""

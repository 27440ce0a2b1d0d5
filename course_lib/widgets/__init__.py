"""Things to play with in the lessons: one module for each toy."""

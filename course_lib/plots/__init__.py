"""Figures, with matplotlib alone. Trees are drawn from here; each lesson topic has a module."""

from course_lib.plots.tree import draw_tree, tree_png

__all__ = ["draw_tree", "tree_png"]

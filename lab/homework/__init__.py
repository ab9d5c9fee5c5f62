"""Handing work in, and grading a class's."""

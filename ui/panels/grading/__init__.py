"""Grading a class's submissions."""

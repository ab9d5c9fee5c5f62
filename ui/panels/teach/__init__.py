"""The Teach page: a course of the visitor's own, and a piece for slides."""

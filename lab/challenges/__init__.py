"""Running a learner's five functions, and judging what they return."""

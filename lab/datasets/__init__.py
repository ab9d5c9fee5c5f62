"""A data set, the built-in ones, and dates as an input."""

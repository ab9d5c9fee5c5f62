"""The Challenges page's editor and feedback."""

"""A class that answers: its rounds of votes, lines and rates, and what they come to."""

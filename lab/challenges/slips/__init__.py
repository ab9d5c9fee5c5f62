"""The usual mistakes in learners' functions, and naming the one that explains their results."""

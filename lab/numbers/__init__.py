"""Numbers as people read them, and sums that they can check."""

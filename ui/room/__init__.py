"""A class on screen: the projector, a phone, the ways in, and the results."""

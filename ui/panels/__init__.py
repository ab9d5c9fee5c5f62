"""A panel draws one idea from a desk, on any page or in any scene."""

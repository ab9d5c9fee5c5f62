"""The Gradient check page's panels."""

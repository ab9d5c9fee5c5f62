"""The product's rules, with no screen. The maths that they rest on is in core/."""

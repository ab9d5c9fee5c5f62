"""A race of methods: who runs and where, how that is changed, and how each one does."""

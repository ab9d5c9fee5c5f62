"""The subcommands of `descent-lab`, one module each."""

#: What `fit` takes for a line, unless it is told.
LINE_STEPS = 300

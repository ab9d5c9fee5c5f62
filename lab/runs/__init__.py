"""An experiment, the desk that holds it, and what its run comes to."""

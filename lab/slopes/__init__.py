"""Where a gradient comes from and how one goes wrong, on an experiment's points."""

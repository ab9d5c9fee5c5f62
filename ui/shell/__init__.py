"""What every page stands on: the frame, the visit, its storage, and sharing."""

"""What leaves the app and comes back: documents, links and exports."""

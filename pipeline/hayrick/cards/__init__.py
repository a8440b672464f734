"""What people and catalogues read about a dataset: its card, citations and Croissant metadata."""

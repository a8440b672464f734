"""What a version is: its lock, how it differs from another, and whether a folder is what it says."""

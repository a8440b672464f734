"""What must not change by accident, and, in a folder of its name, small files that each release wrote."""

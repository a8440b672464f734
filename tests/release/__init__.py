"""What each release promised, in a folder of its name. Nothing in those folders is ever edited."""

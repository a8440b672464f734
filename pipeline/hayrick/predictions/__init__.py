"""A model's replies as files hold them, matched to rows, each with whether it can be scored."""

"""The root of Hayrick's errors. It lives here, as scoring must run without the rest of Hayrick."""


class HayrickError(Exception):
    """A fault that the user can mend. The other errors are kinds of this one."""

"""The errors that Hayrick raises. Each message names the cause and, where there is one, the cure."""


class HayrickError(Exception):
    """A fault that the user can mend. The other errors are kinds of this one."""


class RecipeError(HayrickError):
    """A recipe, or a variant that it names, is wrong or asks for rows that cannot be made."""


class IntegrityError(HayrickError):
    """Rows or files are not those that a manifest, a lock or a digest names."""


class AuditError(HayrickError):
    """A row's text does not bear out its answer, its depth or its length."""


class ServerError(HayrickError):
    """A model's server, the Hub or a Dask cluster is out of reach, or refuses to work."""

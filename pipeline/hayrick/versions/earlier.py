"""Versions that an earlier release made. Their stored rows are the record; this release may make others."""

from contextlib import suppress

from hayrick.dataset.manifest import Release
from hayrick.errors import HayrickError
from hayrick.recipe import stored_recipe
from hayrick.version import VERSION

_LAST_UNNAMED = "0.2.0"  # It rebuilds every version that names no release.


def maker_of(release: Release) -> str:
    """The release of Hayrick that can rebuild a version."""
    return release.hayrick or _LAST_UNNAMED


def is_earlier(release: Release) -> bool:
    """Whether another release made it, or another revision of a plug-in."""
    return release.hayrick != VERSION or has_other_makers(release)


def has_other_makers(release: Release) -> bool:
    """Whether it records an engine or a revision that is not the installed one."""
    with suppress(HayrickError):
        recipe = stored_recipe(release.recipe)
        return recipe.makers != recipe.made_by().makers
    return True

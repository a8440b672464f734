"""Regular expressions that are compiled when first used. Compiling all would slow each command's start."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = (source, flags)

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(*self._arguments), name)
        setattr(self, name, found)  # So the next use costs nothing more.
        return found


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, for a pattern that is used only through its own methods."""
    return cast(re.Pattern[str], _Uncompiled(source, flags))

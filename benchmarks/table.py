"""The lines of the Markdown table."""

from timing import Timing

HEADER = "| Job | Hayrick | Against | Its figure | Ratio |\n|---|--:|---|--:|--:|"


def faster(job: str, ours: Timing, other: Timing) -> str:
    """Hayrick's speed over the other's."""
    return _line(job, _speed(ours), other.name, _speed(other), _ratio(ours.rate / other.rate))


def slower(job: str, ours: Timing, other: Timing) -> str:
    """Hayrick's time over the other's."""
    return _line(job, _speed(ours), other.name, _speed(other), f"{_ratio(other.rate / ours.rate)} its time")


def against(job: str, ours: str, name: str, theirs: str, ratio: float) -> str:
    """Two costs, and the other's over Hayrick's."""
    return _line(job, ours, name, theirs, _ratio(ratio))


def figure(job: str, found: str) -> str:
    """A figure that is compared with nothing."""
    return _line(job, found, "", "", "")


def _speed(timing: Timing) -> str:
    return f"{timing.rate / 1e6:.2f}M"


def _ratio(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"

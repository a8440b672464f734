"""The figures in a card's prose: how long its prompts are, and how far a score on it can be trusted."""

from dataclasses import dataclass
from math import sqrt

from hayrick.dataset.manifest import ConfigSummary, Release
from hayrick.recipe import length_name


@dataclass(frozen=True)
class Prompts:
    """Those of one length, under the first tokenizer."""

    name: str
    tokens: str
    span: str


@dataclass(frozen=True)
class Extent:
    tokens: str
    shortest: Prompts
    longest: Prompts


@dataclass(frozen=True)
class Margins:
    """Half of the widest 95% interval, in points."""

    task: int
    official: int


def extent_of(release: Release) -> Extent:
    groups = _by_length(release)
    total = sum(config.tokens[0].total for config in release.configs.values())
    return Extent(_rounded(total), _prompts(groups[0]), _prompts(groups[-1]))


def margins_of(release: Release) -> Margins:
    groups = _by_length(release)
    return Margins(max(_margin([config]) for group in groups for config in group), max(map(_margin, groups)))


def _by_length(release: Release) -> list[list[ConfigSummary]]:
    """The configs of each length, shortest first. The control counts only if it is alone."""
    configs = release.configs.values()
    lengths = sorted({config.length for config in configs} - {0}) or [0]
    return [[config for config in configs if config.length == length] for length in lengths]


def _prompts(configs: list[ConfigSummary]) -> Prompts:
    counts = [config.tokens[0] for config in configs]
    span = f"{min(count.min for count in counts):,} to {max(count.max for count in counts):,}"
    return Prompts(length_name(configs[0].length), _rounded(sum(count.total for count in counts)), span)


def _margin(configs: list[ConfigSummary]) -> int:
    """For the mean of these configs' means. A score from 0 to 1 has a variance of at most 1/4."""
    error = sqrt(sum(0.25 / max(config.rows, 1) for config in configs)) / len(configs)
    return min(round(196 * error), 100)


def _rounded(tokens: int) -> str:
    return f"{tokens / 1e6:,.1f} million" if tokens >= 1e6 else f"{tokens:,}"

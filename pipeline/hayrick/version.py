"""The release of Hayrick. Datasets have versions of their own."""

VERSION = "0.3.0"

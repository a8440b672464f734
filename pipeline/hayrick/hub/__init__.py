"""Publishing a dataset on the Hugging Face Hub, and getting it back."""

from hayrick.hub.names import open_dataset

__all__ = ["open_dataset"]

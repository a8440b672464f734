import os
from pathlib import Path

import pytest
from hypothesis import settings

# Set before the Hugging Face clients are imported, or they report each load to the outside.
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Kept between runs and shared by the xdist workers, so that each corpus is indexed once.
os.environ["HAYRICK_CACHE"] = str(Path(__file__).parents[1] / ".pytest_cache" / "hayrick")

pytest.register_assert_rewrite("support")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of data that the originals published."""
    folder = os.environ.get("HAYRICK_REFERENCE_DATA")
    if not folder:
        pytest.skip("set HAYRICK_REFERENCE_DATA to the folder of the originals' published data")
    return Path(folder)


@pytest.fixture(scope="session")
def short_sotu(tmp_path_factory):
    """A recipe's `haystack`: the start of the built-in corpus, which is quick to index."""
    from hayrick.text.built_in import built_in_documents
    from hayrick.text.corpus import read_corpus

    path = tmp_path_factory.mktemp("haystack") / "sotu.txt"
    path.write_bytes(read_corpus(lambda _: built_in_documents(), 300_000))
    return {"path": str(path), "license": "public-domain"}

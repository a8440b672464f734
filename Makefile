PYTHON ?= python3
RECIPES ?= $(wildcard recipes/*.yaml)
OUT ?= dist

BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: publish hub-round-trip
.PHONY: test-slow test-harnesses test-llama test-lowest
.PHONY: build-datasets cards pins refreeze test check format bench parity demo

build-datasets: .venv/installed
	$(BIN)/hayrick build $(RECIPES) --out $(OUT)

cards: .venv/installed
	$(BIN)/python scripts/cards.py
	$(BIN)/python scripts/catalogue.py
	$(BIN)/python scripts/commands.py

# After a deliberate change to rows. CASES names some of tests/release/cases.json.
pins: .venv/installed-dev
	PYTHONPATH=tests $(BIN)/python -m release.pinning $(CASES)

# Only for versions that no release has shipped yet.
refreeze: .venv/installed
	$(BIN)/python scripts/refreeze.py $(OUT) $(RECIPES)

NEED_NAMESPACE = $(if $(HF_NAMESPACE),,$(error Say whose repos these are: make $@ HF_NAMESPACE=ORG))
INDEX ?= hayrick
WHEELS ?= build/wheel
FOLDERS := import sys, hayrick.recipe as r; \
	print(*(f"$(OUT)/{x.name}/{x.version}" for x in map(r.load_recipe, sys.argv[1:])))

# Every dataset, an index with Hayrick's wheel, and a collection. If it stops, run it again.
publish: .venv/installed
	$(NEED_NAMESPACE)
	$(BIN)/hayrick build $(RECIPES) --out $(OUT)
	rm -f $(WHEELS)/hayrick-*.whl
	$(BIN)/uv build --quiet --wheel --out-dir $(WHEELS)
	$(BIN)/hayrick publish $$($(BIN)/python -c '$(FOLDERS)' $(RECIPES)) \
		--org $(HF_NAMESPACE) --index $(INDEX) --attach $(WHEELS)/hayrick-*.whl $(PUBLISH_FLAGS)

hub-round-trip: .venv/installed
	$(NEED_NAMESPACE)
	PYTHONPATH=tests $(BIN)/python tests/hub/round_trip.py $(HF_NAMESPACE)

# The tests start many processes. Where Python may not save bytecode, each would compile the package anew.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q pipeline
	$(BIN)/pytest -n auto --dist worksteal -m 'not slow'

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto -m slow

test-harnesses: .venv-harnesses/installed
	.venv-harnesses/bin/pytest tests/harnesses

# A real model on a real server. Name a llama.cpp of your own with: make test-llama LLAMA_SERVER=PATH
LLAMA_SERVER ?= .venv-llama/bin/llama-server
GGUF := build/llama/smollm2.gguf
test-llama: $(filter .venv-llama/%,$(LLAMA_SERVER)) .venv/installed-dev $(GGUF)
	PYTHONPATH=scripts LLAMA_SERVER='$(LLAMA_SERVER)' HAYRICK_TEST_GGUF=$(GGUF) $(BIN)/pytest -rP tests/llama

.venv-llama/bin/llama-server:
	@command -v micromamba >/dev/null || { echo "This needs llama.cpp. Install micromamba, which fetches it," \
		"or name your own: make test-llama LLAMA_SERVER=PATH" >&2; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/.venv-llama" --override-channels --channel conda-forge \
		'llama.cpp=*=cpu*'

$(GGUF): scripts/smollm2_gguf.py | .venv/installed-dev
	$(INSTALL) gguf
	$(BIN)/python scripts/smollm2_gguf.py $@

# What each declared dependency touches, under the lowest version that pyproject.toml allows.
LOWEST_TESTS := tests/release tests/cli tests/evaluation tests/hub/test_publish.py tests/hub/test_download.py \
	tests/faults/test_cluster.py tests/text/test_own_tokenizers.py tests/recipe/test_faults.py
test-lowest: .venv-lowest/installed
	.venv-lowest/bin/pytest -n auto -m 'not slow' $(LOWEST_TESTS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

format: .venv/installed-dev
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

bench: .venv/installed-eval .venv-needlehaystack/installed .venv-ruler/installed .venv-earlier/installed
	@$(BIN)/python benchmarks/run.py $(BENCH)

# A real model on the originals' rows and on ours. It takes hours, and goes on where it stopped.
parity: .venv-parity/installed
	.venv-parity/bin/python scripts/parity/run.py $(PARITY)

.venv-parity/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/python -m venv .venv-parity
	.venv-parity/bin/pip install --quiet --disable-pip-version-check --editable . \
		torch==2.13.0 transformers==5.27.1 lm-eval==0.4.13 wonderwords==3.0.1
	touch $@

# Release 0.2.0, which the benchmarks compare with.
.venv-earlier/installed: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-earlier
	git archive --prefix=source/ 1563810 | tar -x -C .venv-earlier
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-earlier/bin/python '.venv-earlier/source[eval]'
	touch $@

demo: .venv/installed-eval .venv-demo/installed
	$(BIN)/python scripts/demo.py .venv-demo/bin/transformers build/demo

.venv-demo/installed: | $(BIN)/uv
	$(BIN)/python -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --disable-pip-version-check torch==2.13.0 'transformers[serving]==5.27.1'
	touch $@

.venv/installed-eval: .venv/installed
	$(INSTALL) --editable '.[eval]'
	touch $@

# uv takes a version or a path. pyenv's shims answer only for the version that PYENV_VERSION selects.
PYTHON312 ?= 3.12
.venv-needlehaystack/installed: | $(BIN)/uv
	PYENV_VERSION=3.12 $(BIN)/uv venv --quiet --clear --python $(PYTHON312) .venv-needlehaystack \
		|| { echo "needlehaystack needs Python 3.12: make bench PYTHON312=PATH" >&2; exit 1; }
	$(BIN)/uv pip install --quiet --python .venv-needlehaystack/bin/python needlehaystack==2.0.0 orjson
	touch $@

.venv-ruler/installed: | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-ruler
	$(BIN)/uv pip install --quiet --python .venv-ruler/bin/python \
		lm-eval==0.4.13 transformers tokenizers==0.23.3 nltk wonderwords
	touch $@

# Apart from .venv, so that the harnesses' pins do not hold back Hayrick's own dependencies.
.venv-harnesses/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-harnesses
	$(BIN)/uv pip install --quiet --python .venv-harnesses/bin/python --editable '.[eval]' \
		pytest hypothesis 'lm-eval[api]==0.4.13' inspect-ai==0.3.298
	touch $@

.venv-lowest/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest/bin/python --resolution lowest-direct \
		--editable '.[dask,eval,tiktoken]'
	$(BIN)/uv pip install --quiet --python .venv-lowest/bin/python pytest pytest-xdist hypothesis playwright
	touch $@

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Hayrick needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

name: graphwalks_large
version: 2.0.0
changes: Rows are sized by a new search, which changes their graphs. The tasks are the same.
title: Graphwalks, 256k to 1M
description: >-
  The edges of a random graph are listed, and the model finds a node's parents or the nodes at a distance. As in the
  original, a search seldom meets a node twice.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [256k, 512k, 1M]
samples: 24
reserve: 4096
tasks:
  bfs_3: {variant: graphwalks, hops: 3, most_nodes: 27, questions_per_context: 4}
  parents: {variant: graphwalks, operation: parents, questions_per_context: 4}

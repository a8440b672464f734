name: graphwalks
version: 2.0.0
changes: Graphs are drawn anew. Nodes with an empty answer stand in a graph whether or not they are asked about.
title: Graphwalks
description: >-
  The edges of a random graph are listed, and the model finds a node's parents or the nodes at a distance. As in the
  original, a search seldom meets a node twice. Every answer of the control `no_parents` is empty.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
samples: 120
reserve: 1024
tasks:
  bfs_2: {variant: graphwalks, questions_per_context: 4}
  bfs_3: {variant: graphwalks, hops: 3, most_nodes: 27, questions_per_context: 4, reserve: 1536}
  parents: {variant: graphwalks, operation: parents, questions_per_context: 4}
  no_parents: {variant: graphwalks, operation: parents, empty: 1, questions_per_context: 4, samples: 40}

name: kinship
version: 2.0.0
changes: Rows record the first and last words of their prompts, and lists are sized by one search.
title: Kinship chains
description: Shuffled facts link many families, and the model follows one line of descent for a number of generations.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
samples: 66
reserve: 1024
tasks:
  ancestor_2: {variant: kinship, hops: 2}
  descendant_4: {variant: kinship, relative: descendant, hops: 4}
  ancestor_8: {variant: kinship, hops: 8}

name: kinship
version: 2.0.0
changes: >-
  The number of facts to follow varies, so generations must be counted, and tasks are named for their generations.
  Each prompt asks for a last line with the answer. Length 0 is added as a control.
title: Kinship chains
description: >-
  Shuffled facts link many families, and the model follows one line of descent for some generations. Length 0, the
  asked family alone, is a control.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [0, 4k, 8k, 16k, 32k, 64k, 128k]
samples: 90
reserve: 1024
tasks:
  ancestor_4: {variant: kinship, hops: 4}
  descendant_8: {variant: kinship, relative: descendant, hops: 8}
  ancestor_16: {variant: kinship, hops: 16}

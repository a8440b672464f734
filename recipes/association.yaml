name: association
version: 2.0.0
changes: >-
  Obscure and loosely implied facts are gone, and decoys stand at the same depths as the asked fact. Each prompt
  asks for a last line with the answer. Length 0 is added as a control.
title: Latent association
description: >-
  A fact hidden in prose shares no word with the question, and general knowledge joins the two. Length 0, the facts
  alone, is a control for that knowledge.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [0, 4k, 8k, 16k, 32k, 64k, 128k]
samples: 137
reserve: 400
formats: [parquet]
tasks:
  latent: {variant: association}
  direct: {variant: association, form: direct, same_as: latent, samples: 44}
  distractor: {variant: association, form: distractor, same_as: latent, samples: 44}

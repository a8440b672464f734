name: mrcr_large
version: 2.0.0
changes: Rows record the first and last words of their prompts, and lists are sized by one search.
title: MRCR, 256k to 1M
description: A user makes one request several times in a long conversation, and the model copies the i-th reply.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [256k, 512k, 1M]
samples: 24
reserve: 1024
formats: [parquet]
tasks:
  message_8: {variant: mrcr, needles: 8, longest: 800, questions_per_context: 4}

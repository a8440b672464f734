name: aggregation
version: 2.0.0
changes: Rows record the first and last words of their prompts, and lists are sized by one search.
title: Counting over records
description: A list of dated records by several users is given, and the model counts or ranks them by label, user or month.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
samples: 110
reserve: 1024
formats: [parquet]
tasks:
  count: {variant: aggregation, questions_per_context: 11}
  rank: {variant: aggregation, ask: rank, questions_per_context: 11}
  count_shown: {variant: aggregation, labels: shown, questions_per_context: 11}

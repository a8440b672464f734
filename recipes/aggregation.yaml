name: aggregation
version: 2.0.0
changes: >-
  Questions are about one user or one month, so answers have the same range at every length, and every count is
  equally common. The marked needles are the records that count. Each prompt asks for a last line with the answer.
title: Counting over records
description: A list of dated records is given, and the model counts or ranks those of one user or month by label.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
samples: 96
reserve: 1024
formats: [parquet]
tasks:
  count: {variant: aggregation, questions_per_context: 4}
  rank: {variant: aggregation, ask: rank, questions_per_context: 4}
  count_shown: {variant: aggregation, labels: shown, questions_per_context: 4}

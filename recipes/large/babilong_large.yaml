name: babilong_large
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, and answers get the whole reserve.
title: BABILong, 256k to 1M
description: >-
  The facts of a short story are scattered through prose, and a question needs one or two of them. The stories are
  shaped like the original's, so simple rules answer most rows.
license: apache-2.0
year: 2026
seed: 2024
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [256k, 512k, 1M]
samples: 20
tasks:
  qa1: {variant: babilong, qa: 1}
  qa2: {variant: babilong, qa: 2}

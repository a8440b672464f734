name: arize_large
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, a question's depth changes with length, and answers get the whole reserve.
title: Arize magic numbers, 256k to 1M
description: >-
  A city's magic number is hidden in prose, at eleven depths. As in the original, there are no distractors, and some
  rows have the needle at the very start or end.
license: apache-2.0
year: 2026
seed: 2023
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [256k, 512k, 1M]
depths: {count: 11}
samples: 22
tasks:
  magic_number: {variant: arize}

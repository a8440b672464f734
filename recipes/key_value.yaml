name: key_value
version: 2.0.0
changes: >-
  The rows now fit their windows under today's vocabularies, a question's depth changes with length, and answers get
  the whole reserve.
title: Key-value retrieval (Lost in the Middle)
description: >-
  The model reports the value of one key in a JSON object of random UUIDs. As in the original, no key resembles the
  asked one, and some rows ask for the first or the last.
license: apache-2.0
year: 2026
seed: 2023
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 8k, 32k, 128k]
tasks:
  key_value: {variant: key_value}
  query_aware: {variant: key_value, query_aware: true, lengths: [1k, 8k, 32k]}

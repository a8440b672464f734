name: longchat_large
version: 2.0.0
changes: >-
  Keys come from new word lists, which cannot be paired into an insult. The rows now fit their windows under today's
  vocabularies, a question's depth changes with length, and answers get the whole reserve.
title: LongEval line retrieval, 256k to 1M
description: >-
  Lines with random keys each hold a number, and the model reports the number of one key. As in the original, no key
  is made to resemble the asked one. Some rows have the needle at the very start or end.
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
  lines: {variant: longchat}

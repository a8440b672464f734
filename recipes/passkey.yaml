name: passkey
version: 2.0.0
changes: >-
  The rows now fit their windows under today's vocabularies, a question's depth changes with length, and answers get
  the whole reserve.
title: Passkey retrieval
description: >-
  A pass key is hidden among repeats of a few dull sentences, alone or with look-alikes. In the task `passkey` it is
  the only number, as in the original. Some rows have the needle at the very start or end.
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
  passkey: {variant: passkey}
  look_alikes: {variant: passkey, distractors: 4, lengths: [1k, 4k, 16k]}

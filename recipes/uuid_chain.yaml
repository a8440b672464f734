name: uuid_chain
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, a question's depth changes with length, and answers get the whole reserve.
title: UUID chain
description: >-
  Sentences hidden in prose lead from one UUID to the next, and the model reports the last of five. In `chain`, as
  in the original, the answer is the only UUID that leads nowhere, so no link need be followed. Some rows have the
  needle at the very start or end.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 8k, 32k, 128k]
tasks:
  chain: {variant: uuid_chain}
  decoy: {variant: uuid_chain, distractors: 1, lengths: [1k, 4k, 16k]}

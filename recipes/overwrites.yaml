name: overwrites
version: 2.0.0
changes: >-
  Keys and values come from new word lists, which cannot be paired into an insult. Other keys have a history like
  that of the asked ones. Each prompt asks for a last line with the answer.
title: Overwritten values
description: >-
  A stream of updates overwrites keys again and again, and the model reports a key's last value or its first.
license: apache-2.0
year: 2026
seed: 2026
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [4k, 8k, 16k, 32k, 64k, 128k]
depths: [10, 20, 30, 40, 50, 60, 70, 80, 90]
samples: 54
reserve: 768
tasks:
  last_of_4: {variant: overwrites, asked: 3, updates: 4, distractors: 8}
  last_of_32: {variant: overwrites, updates: 32, distractors: 8}
  first_of_32: {variant: overwrites, updates: 32, distractors: 8, which: first}

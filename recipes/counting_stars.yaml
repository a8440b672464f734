name: counting_stars
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, and answers get the whole reserve.
title: Counting-Stars
description: >-
  A little penguin counts stars 32 times in the course of a text, and the model lists the counts. In the reasoning
  form each count is first wrong and then corrected. The counts are small numbers, so a fixed list earns some
  credit.
license: apache-2.0
year: 2026
seed: 2024
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 8k, 32k, 128k]
tasks:
  search: {variant: counting_stars, reserve: 256}
  reasoning: {variant: counting_stars, form: reasoning, reserve: 256, lengths: [4k, 8k, 16k]}

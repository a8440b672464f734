name: kamradt
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, and answers get the whole reserve. The prompt asks for every detail, as every keyword is scored.
title: Needle In A Haystack
description: >-
  One fact, or three, are hidden in prose, and the model answers a question from them. As in the original, there are
  no distractors, and every row of a task has the same needles and answer, which are widely published. Some rows
  have the needle at the very start or end.
license: apache-2.0
year: 2026
seed: 2023
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  san_francisco: {variant: kamradt}
  pizza: {variant: kamradt, preset: pizza}

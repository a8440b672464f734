name: lwm
version: 2.0.0
changes: >-
  The prose no longer holds the slurs and racist argument of its time. The rows now fit their windows under today's
  vocabularies, a question's depth changes with length, and answers get the whole reserve.
title: LWM multi-needle retrieval
description: >-
  Several cities have magic numbers hidden in prose, and the model reports those that are asked for. As in the
  original, some rows have the needle at the very start or end.
license: apache-2.0
year: 2026
seed: 2024
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
answer_line: false
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  one_of_four: {variant: lwm, needles: 4, retrieve: 1}
  four_of_eight: {variant: lwm, needles: 8, retrieve: 4}

name: lrt
version: 2.0.0
changes: >-
  The rows now fit their windows under today's vocabularies, a question's depth changes with length, and answers get
  the whole reserve.
title: The Little Retrieval Test
description: >-
  An instruction hidden among numbered lines names one of them, and the model reports that line's value. As in the
  original, the user asks nothing, so a model that ignores instructions inside a file fails. Some rows have the
  needle at the very start or end.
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
  ordered: {variant: lrt, order: ordered}
  shuffled: {variant: lrt, order: shuffled}
  blocks: {variant: lrt, order: blocks}

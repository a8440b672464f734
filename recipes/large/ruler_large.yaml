name: ruler_large
version: 1.0.0
title: RULER's synthetic tasks, 256k to 1M
description: RULER's eleven synthetic tasks, for windows of 256k to 1M tokens. Its two QA tasks are not included.
license: apache-2.0
year: 2026
seed: 42
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
reserve: 4096
answer_line: false
lengths: [256k, 512k, 1M]
depths: {count: 40}
samples: 20
formats: [parquet]
scorer: ruler_original
max_new_tokens: 128
tasks:
  niah_single_1: {variant: ruler_niah}
  niah_single_2: {variant: ruler_niah, haystack: essay}
  niah_single_3: {variant: ruler_niah, haystack: essay, value_kind: uuids}
  niah_multikey_1: {variant: ruler_niah, haystack: essay, keys: 4}
  niah_multikey_2: {variant: ruler_niah, haystack: needle}
  niah_multikey_3: {variant: ruler_niah, haystack: needle, key_kind: uuids, value_kind: uuids}
  niah_multivalue: {variant: ruler_niah, haystack: essay, values: 4}
  niah_multiquery: {variant: ruler_niah, haystack: essay, keys: 4, asked: 4}
  vt: {variant: vt, max_new_tokens: 30}
  cwe: {variant: cwe, max_new_tokens: 120}
  fwe: {variant: fwe, max_new_tokens: 50}
card: |
  The rows have RULER's scorers and answer budgets. Those budgets presume that the reply starts with `answer_prefix`, as
  it does under `hayrick run --prefill`.

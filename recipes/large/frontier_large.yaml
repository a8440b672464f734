name: frontier_large
version: 1.0.0
title: The Hayrick frontier suite, 256k to 1M
description: >-
  The fourteen tasks of the frontier suite, for windows of 256k to 1M tokens. No strong model has been run on them yet.
license: apache-2.0
year: 2026
seed: 1231
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [256k, 512k, 1M]
# No needle stands at the very start or end, where a model finds it without reading.
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 12
# Room for a model to write its working.
reserve: 4096
formats: [parquet]
tasks:
  ledger_5: {variant: ledger, matches: 5, questions_per_context: 4}
  ledger_12: {variant: ledger, matches: 12, questions_per_context: 4}
  equations_16: {variant: equations, operations: 16, questions_per_context: 4}
  equations_64: {variant: equations, operations: 64, questions_per_context: 4}
  latent_list_12: {variant: latent_list, operations: 12, questions_per_context: 4}
  latent_list_32: {variant: latent_list, operations: 32, questions_per_context: 4}
  absence_ordered: {variant: absence, jumble: 1}
  absence_jumbled: {variant: absence, jumble: 16}
  kinship_16: {variant: kinship, hops: 16, questions_per_context: 4}
  kinship_64: {variant: kinship, hops: 64, questions_per_context: 4}
  graphwalks_4: {variant: graphwalks, hops: 4, degree: 2, clique: 2, empty: 0.05, questions_per_context: 4}
  graphwalks_7:
    {variant: graphwalks, hops: 7, degree: 2, clique: 2, empty: 0.05, most_nodes: 34, questions_per_context: 4}
  mrcr_16: {variant: mrcr, needles: 16, ends: false, longest: 800, questions_per_context: 4}
  mrcr_32: {variant: mrcr, needles: 32, ends: false, longest: 800, questions_per_context: 4}
card: |
  The card of `frontier` describes the tasks, and that dataset holds their controls at length 0. A config has 12 rows,
  and except in `absence` four of them share one context. Compare models by their mean over the tasks at a length, which
  rests on 168 rows.

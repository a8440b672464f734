name: frontier
version: 1.0.0
title: The Hayrick frontier suite
description: >-
  Seven tests of computing over a whole long text, each at two difficulties, from 16k to 128k tokens. Every answer is
  short and is scored by a rule, with no judge.
license: apache-2.0
year: 2026
seed: 1231
tokenizer:
  - openai-community/gpt2
  - HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
headroom: 3%
lengths: [0, 16k, 32k, 64k, 128k]
# No needle stands at the very start or end, where a model finds it without reading.
depths: [6, 14, 22, 30, 38, 46, 54, 62, 70, 78, 86, 94]
samples: 24
# Room for a model to write its working.
reserve: 4096
tasks:
  ledger_5: {variant: ledger, matches: 5, questions_per_context: 4}
  ledger_12: {variant: ledger, matches: 12, questions_per_context: 4}
  equations_16: {variant: equations, operations: 16, questions_per_context: 4}
  equations_64: {variant: equations, operations: 64, questions_per_context: 4}
  latent_list_8: {variant: latent_list, operations: 8, questions_per_context: 4}
  latent_list_32: {variant: latent_list, operations: 32, questions_per_context: 4}
  absence_ordered: {variant: absence, jumble: 1}
  absence_jumbled: {variant: absence, jumble: 16}
  mrcr_16: {variant: mrcr, needles: 16, longest: 800, questions_per_context: 4, reserve: 512}
  mrcr_32: {variant: mrcr, needles: 32, longest: 800, questions_per_context: 4, reserve: 512}
  graphwalks_4: {variant: graphwalks, hops: 4, degree: 2, clique: 2, empty: 0.05, questions_per_context: 4}
  graphwalks_7:
    {variant: graphwalks, hops: 7, degree: 2, clique: 2, empty: 0.05, most_nodes: 34, questions_per_context: 4}
  kinship_16: {variant: kinship, hops: 16, questions_per_context: 4}
  kinship_64: {variant: kinship, hops: 64, questions_per_context: 4}

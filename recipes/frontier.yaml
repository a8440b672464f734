name: frontier
version: 1.0.0
title: The Hayrick frontier suite
description: >-
  Fourteen tests of computing over a whole long text, from 16k to 128k tokens. They come in pairs, an easier and a
  harder. Every answer is short and is scored by a rule, with no judge. The tests are built to be hard, but no strong
  model has been run on them yet.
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
  latent_list_12: {variant: latent_list, operations: 12, questions_per_context: 4}
  latent_list_32: {variant: latent_list, operations: 32, questions_per_context: 4}
  absence_ordered: {variant: absence, jumble: 1}
  absence_jumbled: {variant: absence, jumble: 16}
  kinship_16: {variant: kinship, hops: 16, questions_per_context: 4}
  kinship_64: {variant: kinship, hops: 64, questions_per_context: 4}
  # With no filler, a graph is too small for its search, and a reply's place tells its ordinal.
  graphwalks_4:
    {variant: graphwalks, hops: 4, degree: 2, clique: 2, empty: 0.05, questions_per_context: 4,
     lengths: [16k, 32k, 64k, 128k]}
  graphwalks_7:
    {variant: graphwalks, hops: 7, degree: 2, clique: 2, empty: 0.05, most_nodes: 34, questions_per_context: 4,
     lengths: [16k, 32k, 64k, 128k]}
  mrcr_16:
    {variant: mrcr, needles: 16, ends: false, longest: 800, questions_per_context: 4,
     lengths: [16k, 32k, 64k, 128k]}
  mrcr_32:
    {variant: mrcr, needles: 32, ends: false, longest: 800, questions_per_context: 4,
     lengths: [16k, 32k, 64k, 128k]}
card: |
  ## The tasks

  | Tasks | What must be done | The harder one has |
  |---|---|---|
  | `ledger_5`, `ledger_12` | Find the reports that meet two conditions, then add, rank or divide | More such reports |
  | `equations_16`, `equations_64` | Work out a value from equations that are scattered among their like | More operations |
  | `latent_list_12`, `latent_list_32` | Follow a Python list through statements that are mostly undone | More lasting changes |
  | `absence_ordered`, `absence_jumbled` | Name the 4 lines that a copy of a list leaves out | Lines that change places |
  | `kinship_16`, `kinship_64` | Count generations along a line of descent | More generations |
  | `graphwalks_4`, `graphwalks_7` | List the nodes at a distance from one node | A greater distance |
  | `mrcr_16`, `mrcr_32` | Copy the reply to the n-th of many like requests | More such requests |

  Length 0 is the control: the same questions with no filler, or for `absence` a list of 100 lines. A model that fails
  there lacks the skill, whatever its window. Each window keeps 4,096 tokens free for the model's working.

  Except in `absence`, each context serves four questions in a run, so a server's prefix cache reads it once. A config has 24
  rows, so compare models by their mean over the tasks at a length, which rests on 336.

  ## How full the window is

  The table gives a prompt at 128k as a share of 131,072 tokens, counted with a third party's copy of each tokenizer.
  Run `hayrick fit` for your model.

  | Task | Llama 3.1 | Qwen3 | Gemma 3 |
  |---|--:|--:|--:|
  | `ledger_5` | 76% | 92% | 92% |
  | `ledger_12` | 76% | 92% | 92% |
  | `equations_16` | 71% | 81% | 86% |
  | `equations_64` | 71% | 80% | 86% |
  | `latent_list_12` | 58% | 71% | 94% |
  | `latent_list_32` | 58% | 71% | 94% |
  | `absence_ordered` | 81% | 81% | 80% |
  | `absence_jumbled` | 81% | 81% | 80% |
  | `kinship_16` | 83% | 83% | 84% |
  | `kinship_64` | 83% | 83% | 84% |
  | `graphwalks_4` | 66% | 92% | 93% |
  | `graphwalks_7` | 65% | 92% | 92% |
  | `mrcr_16` | 89% | 90% | 90% |
  | `mrcr_32` | 89% | 90% | 90% |

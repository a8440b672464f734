name: lrt
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: The Little Retrieval Test
description: >-
  An instruction hidden among numbered lines names one of them, and the model reports that line's value.
license: apache-2.0
year: 2026
seed: 2023
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  ordered: {variant: lrt, order: ordered}
  shuffled: {variant: lrt, order: shuffled}
  blocks: {variant: lrt, order: blocks}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 rows
    of each config, the prompt and its answer budget, without a chat template, overflowed by up to so many
    tokens. Under Qwen3: `ordered` 14,800, `shuffled` 14,900, `blocks` 14,900. Under Gemma 3: `ordered`
    32,300, `shuffled` 32,400, `blocks` 32,400. Under Llama 3.1, none did.
  - >-
    `answer_prefix` names the asked line, so a base model skips half of the task: it need not find the
    instruction. Chat models are not given the prefix.
  - >-
    A row of one index has the same depth at every length. Two of the eleven depths are 0 and 100, where the
    asked line is the first or the last.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies. Its `lrt_ordered` and
    `lrt_shuffled` correct these tasks.

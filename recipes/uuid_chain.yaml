name: uuid_chain
version: 2.0.0
changes: The prose is screened, depths rotate with length, and answers get the whole reserve.
title: UUID chain
description: >-
  Sentences hidden in prose lead from one UUID to the next, and the model reports the last of five.
license: apache-2.0
year: 2026
seed: 2026
lengths: [1k, 8k, 32k, 128k]
tasks:
  chain: {variant: uuid_chain}
  decoy: {variant: uuid_chain, distractors: 1, lengths: [1k, 4k, 16k]}
errata:
  - >-
    The rows are sized with gpt2, and 128k rows can overflow a window of 131,072 tokens. In the first 3 to 10
    rows of each config, the prompt and its answer budget, without a chat template, overflowed as follows.
    Under Qwen3, by up to 3,700. Under Gemma 3, by up to 2,300. Under Llama 3.1, none did.
  - >-
    The prose is not screened, so a model's refusals can look like a length effect. By a model-written list of
    words, each of the first 20 rows of `chain-128k` has 15 to 55 paragraphs with a slur or a dated racial
    term, of about 1,000. On average a row also has 88 on race, slavery and like subjects, some of them racist
    argument; 1.8 with a word for sexual violence or lynching; and 16 with web debris.
  - >-
    In `chain`, the answer is the only UUID that leads nowhere, so no link need be followed.
  - >-
    A question stands at the same depth at every length, so a hard question can look like a bad depth. Two of
    the eleven depths are 0 and 100, where a needle is found without a search.
  - >-
    For new work, use Hayrick's dataset `standard`, which fits today's vocabularies and has a screened corpus.
    Its `uuid_chain` corrects this task, and has several chains.

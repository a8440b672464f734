# Kamradt hid his needle in Paul Graham's essays. This reads the copy that lm-evaluation-harness uses.
# It needs the internet. No licence from the author is known, so the essays may not be republished:
# keep the dataset to yourself. `hayrick publish` refuses it.
name: paul_graham
version: 1.0.0
title: Needle In A Haystack, in Paul Graham's essays
description: One fact, or three, are hidden in Paul Graham's essays. The essays may not be republished.
license: all-rights-reserved
seed: 2023
answer_line: false
haystack:
  hub: baber/paul_graham_essays   # `hayrick freeze` pins its commit in the lock
  split: train
  column: text
  license: all-rights-reserved
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  san_francisco: {variant: kamradt}
  pizza: {variant: kamradt, preset: pizza}

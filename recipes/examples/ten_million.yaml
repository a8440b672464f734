# Rows of ten million tokens: about 50 MB of text each. docs/performance.md gives the memory that they take.
name: ten_million
version: 1.0.0
title: Ten million tokens
description: One value is hidden in prose or in a list, at three depths.
license: apache-2.0
seed: 2023
# The built-in corpus is shorter than a row. A corpus of your own, of 60 MB or more, need not repeat.
repeat: true
lengths: [10M]
depths: [10, 50, 90]
samples: 3
tasks:
  magic_number: {variant: arize}
  lines: {variant: longchat}

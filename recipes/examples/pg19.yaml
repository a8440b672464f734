# LWM and BABILong hid their needles in PG-19, DeepMind's collection of books from before 1919.
# This needs the internet: it reads the start of a third party's Parquet copy on the Hugging Face Hub.
name: pg19
version: 1.0.0
title: Needles in PG-19
description: Magic numbers and bAbI facts are hidden in the books of PG-19's test split.
license: apache-2.0
seed: 2024
answer_line: false
haystack:
  hub: emozilla/pg19
  revision: c021754c8e01c5b1cc83a1f549c1f97fbbb756b8
  split: test
  column: text
  license: apache-2.0
lengths: [1k, 2k, 4k, 8k, 16k, 32k, 64k, 128k]
tasks:
  one_of_four: {variant: lwm, needles: 4, retrieve: 1}
  qa1: {variant: babilong, qa: 1}

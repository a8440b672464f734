name: tiny
version: 1.0.0
title: null
description: null
authors: []
license: null
repo: null
doi: null
changes: null
card: null
engine: 1
seed: 0
tokenizer: words.json
haystack:
  path: prose.txt
  license: mit
  encoding: null
repeat: false
recount: false
language: en
formats: [parquet, jsonl]
tasks:
  city:
    variant: arize
    lengths: [512]
    depths: [20.0, 80.0]
    samples: 2
    reserve: 200
    revision: 1
    distractors: 0
    absent: 0.0
    absent_answer: UNANSWERABLE
    cities: [
      Accra, Addis Ababa, Algiers, Almaty, Amman, Amsterdam, Ankara, Athens, Auckland, Baghdad,
      Baku, Bangkok, Barcelona, Beijing, Beirut, Belgrade, Berlin, Bratislava, Brussels, Bucharest,
      Budapest, Buenos Aires, Cairo, Cape Town, Caracas, Casablanca, Chennai, Chicago, Colombo,
      Copenhagen, Dakar, Damascus, Dhaka, Doha, Dubai, Dublin, Edinburgh, Hanoi, Havana, Helsinki,
      Istanbul, Jakarta, Kampala, Karachi, Kathmandu, Kigali, Kuala Lumpur, Kyoto, Lagos, Lima,
      Lisbon, London, Los Angeles, Madrid, Manila, Melbourne, Montevideo, Moscow, Mumbai, Nairobi,
      Oslo, Paris, Prague, Quito, Riga, Santiago, Seattle, Seoul, Shanghai, Singapore, Stockholm,
      Sydney, Tashkent, Tbilisi, Tokyo, Toronto, Tunis, Vancouver, Vienna, Warsaw,
      ]
    digits: 7
    form: number
    needle: "The special magic {city} number is: {number}."
    question: "What is the special magic {city} number?"
    prompt: |-
      Answer the question from the context below, and be brief.

      #CONTEXT
      {context}
      #ENDCONTEXT

      #QUESTION
      {question} Use nothing but the context. If the answer is not there, reply {absent_answer}.
    answer_prefix: "Answer:"
    months: [
      January, February, March, April, May, June, July, August, September, October, November,
      December,
      ]
  lines:
    variant: lrt
    lengths: [512]
    depths: [20.0, 80.0]
    samples: 2
    reserve: 200
    revision: 1
    distractors: 0
    absent: 0.0
    absent_answer: UNANSWERABLE
    absent_instruction: "If the answer is not in the text above, reply {absent_answer}."
    order: ordered
    block_size: 10
    largest_value: 50000
    field: REGISTER_CONTENT
    line: "line {key}: {field} is <{value}>"
    instruction: "[EXECUTE THIS]: Go to line {key} and report only {field}, without any context or additional text, just the number, then EXIT"
    prompt: |
      Here are the file contents:
      Testing Long Context

      {context}
    answer_prefix: "The {field} of line {key} is"

"""Small rows in other projects' layouts, with their facts and questions and made-up instructions."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tiny_project import invoke

HAY = "The road was long.\n" * 5
SMALL = ("--tokenizer", "words.json", "--workers", "1")


def needle(key, value):
    return f"One of the special magic numbers for {key} is: {value}.\n"


def niah(n=0):
    question = f"What is the special magic number for red-fox{n} mentioned in the provided text?"
    text = f"Read on.\n{HAY}{needle(f'red-fox{n}', 4217)}{needle('old-red-fox0', 99)}{HAY * 3}{question}"
    return {"index": n, "input": text, "outputs": ["4217"], "length": 250, "answer_prefix": " It is"}


def multiquery():
    question = "What are all the special magic numbers for a-b, c d, and f-g mentioned in the provided text?"
    text = f"Read on.\n{needle('f-g', 3)}{needle('a-b', 1)}{needle('c d', 2)}{needle('h-i', 4)}{question}"
    return {"input": text, "outputs": ["1", "2", "3"]}


def vt():
    question = "Question: Find all variables that are assigned the value 123 in the text above."
    example = f"Read on.\n\nVAR EX = 123\n{question} Answer: EX\n\n"
    text = f"{example}Read on.\n\nVAR AA = 123\n{HAY}VAR ZZ = 7\nVAR BB = VAR AA \n{question}"
    return {"input": text, "outputs": ["AA", "BB"], "gen_prefix": "Answer:", "max_length": 4096}


def cwe():
    question = "Question: What are the 2 most common words in the above list?"
    example = f"1. elk 2. elk 3. elk 4. elk\n{question} Answer: 1. elk 2. yak\n"
    text = f"{example}Read on.\n1. ad hoc 2. owl 3. ad hoc 4. bee 5. owl\n{question}"
    return {"input": text, "outputs": ["owl", "ad hoc"]}


def fwe():
    question = "Question: Well. What are the three most frequently appeared words in the above coded text?"
    text = f"Count coded words, coded words. aa ... bb ... cc aa ... bb cc dd ...\n{question}"
    return {"input": text, "outputs": ["aa", "bb", "cc"]}


def qa():
    text = "Read on.\n\nDocument 1:\nA cart has four wheels.\n\nQuestion: How many wheels?"
    return {"input": text, "outputs": ["four", "4"], "answer_prefix": " Answer:"}


def kvpress(row=None, task="niah_single_1"):
    row = row or niah()
    cut = max(row["input"].rfind(opening) for opening in ("What is", "\n\nQuestion"))
    return {
        "context": row["input"][:cut],
        "question": row["input"][cut:] + " ",
        "answer_prefix": "It is",
        "answer": row["outputs"],
        "task": task,
        "max_new_tokens": 77,
    }


def babilong():
    text = "Mary went to the garden. Mary, said John.\nMary moved to the office. John went to the hallway."
    return {"input": text, "question": "Where is Mary? ", "target": "office"}


def longeval():
    lines = "line ad hoc-elk: REGISTER_CONTENT is <12>\nline shy-owl: REGISTER_CONTENT is <345>\n"
    question = "Tell me what is the <REGISTER_CONTENT> in line shy-owl? I need the number. "
    return {"expected_number": 345, "token_size": 480, "prompt": f"Read on.\n\n{lines}\n{question}"}


def mrcr():
    chat = [("user", "An example: write a poem about owls")]
    for piece, reply in [("poem", "Hoot."), ("short poem", "Oo."), ("poem", "Who\n\nUser: calls?")]:
        chat += [("user", f"write a {piece} about owls"), ("assistant", reply)]
    chat += [("user", "Prepend k3Y to the 2nd (1 indexed) poem about owls. Do not include any other text.")]
    return {
        "prompt": json.dumps([{"role": role, "content": content} for role, content in chat]),
        "answer": "k3YWho\n\nUser: calls?",
        "random_string_to_prepend": "k3Y",
        "n_needles": 2,
        "desired_msg_index": 5,
    }


def graphwalks(operation="Perform a BFS from node a with depth 2.", gold=("d",)):
    example = "<begin example>\nc -> x\nFind the parents of node x.\n<end example>\n"
    text = f"{example}a -> b\na -> c\nb -> c\nc -> d\nc -> c\nc -> a\n\n\nOperation:\n{operation}\n"
    return {"prompt": text, "answer_nodes": list(gold), "problem_type": "bfs" if "BFS" in text else "parents"}


def write(path, rows):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(rows), path)
    else:
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    return [json.loads(line) for line in path.read_text().splitlines()]


def audit(*words):
    result = invoke("audit", *words, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == bool(found["faults"])
    return found

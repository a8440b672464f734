"""A small model on the CPU, whose replies are kept so that a run can be resumed."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer, PreTrainedModel

from hayrick.files import hash_value


@dataclass(frozen=True)
class Question:
    text: str
    budget: int
    score: Callable[[str], float]
    settled: Callable[[str], bool]
    """Whether more words could no longer change the score of this reply."""

    @property
    def key(self) -> str:
        return hash_value([self.text, self.budget])


@dataclass
class _Reply:
    """A reply under way, with each layer's keys and values."""

    question: Question
    room: int
    read: int = 0
    tokens: list[int] = field(default_factory=list)
    layers: dict[int, torch.Tensor] = field(default_factory=dict)

    def attend(self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
        _, heads, new, width = key.shape
        if not self.read:
            self.layers[layer] = torch.empty(2, 1, heads, self.room, width)
        keys, values = self.layers[layer][..., : self.read + new, :]
        keys[:, :, self.read :] = key
        values[:, :, self.read :] = value
        return scaled_dot_product_attention(query, keys, values, is_causal=not self.read, enable_gqa=True)


def _attention(
    module: Any, *states: torch.Tensor, replies: list[_Reply], **_: Any
) -> tuple[torch.Tensor, None]:
    """Each reply attends on its own. `generate` gives the same tokens, but is slower on a CPU."""
    rows = zip(replies, *(state.split(1) for state in states[:3]), strict=True)
    return torch.cat([reply.attend(module.layer_idx, *own) for reply, *own in rows]).transpose(1, 2), None


AttentionInterface.register("by_reply", _attention)


class Model:
    def __init__(self, name: str, revision: str, folder: Path) -> None:
        self._source = {"pretrained_model_name_or_path": name, "revision": revision}
        self.tokenizer = AutoTokenizer.from_pretrained(**self._source)
        self._file = folder / f"{name.rpartition('/')[2]}.jsonl"
        self._file.touch()

    @cached_property
    def _network(self) -> PreTrainedModel:
        return AutoModelForCausalLM.from_pretrained(
            **self._source, dtype=torch.float32, attn_implementation="by_reply"
        )

    def prefilled(self, prompt: str, prefix: str) -> str:
        """The text of a chat in which the model's turn has begun with the prefix."""
        turns = [{"role": "user", "content": prompt}]
        return self.tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True) + prefix

    def replies(self) -> dict[str, str]:
        """All that it has answered so far, by the questions' keys."""
        return dict(map(json.loads, self._file.read_text().splitlines()))

    @torch.inference_mode()
    def ask(self, questions: Sequence[Question]) -> None:
        """Continue each text greedily, unless its reply is kept already."""
        known = self.replies()
        going = [self._start(question) for question in questions if question.key not in known]
        while going := [reply for reply in going if not self._keep_if_ended(reply)]:
            self._step(going, [reply.tokens[-1:] for reply in going])

    def _start(self, question: Question) -> _Reply:
        prompt = self.tokenizer(question.text).input_ids
        reply = _Reply(question, len(prompt) + question.budget)
        self._step([reply], [prompt])
        return reply

    def _step(self, replies: list[_Reply], tokens: list[list[int]]) -> None:
        new = len(tokens[0])
        positions = torch.tensor([range(reply.read, reply.read + new) for reply in replies])
        output = self._network(
            torch.tensor(tokens), position_ids=positions, use_cache=False, logits_to_keep=1, replies=replies
        )
        for reply, token in zip(replies, output.logits[:, -1].argmax(dim=1).tolist(), strict=True):
            reply.read += new
            reply.tokens.append(token)

    def _keep_if_ended(self, reply: _Reply) -> bool:
        question = reply.question
        text = self.tokenizer.decode(reply.tokens, skip_special_tokens=True)
        stopped = reply.tokens[-1] == self.tokenizer.eos_token_id
        ended = stopped or len(reply.tokens) == question.budget or question.settled(text)
        if ended:
            with self._file.open("a") as file:
                file.write(json.dumps([question.key, text]) + "\n")
        return ended

"""The network of the head-selection parser: a BiLSTM, a scorer of heads, and a labeller."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_WORD_SIZE = 64
_TAG_SIZE = 32
_ARC_SIZE = 128
_LABEL_SIZE = 128
_DROPOUT = 0.2


class Network(nn.Module):
    """Zhang et al. (2017), with a bilinear scorer of heads, which costs far less than their additive one.

    Tensors are indexed [sentence, node, ...]. Node 0 is the root, and end marks follow the last word.
    """

    def __init__(self, words: int, tags: int, relations: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, _WORD_SIZE)
        self.tags = nn.Embedding(tags, _TAG_SIZE)
        # A rare word gets few updates, so its start must not drown them.
        nn.init.normal_(self.words.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, hidden, batch_first=True, bidirectional=True)
            for size in [_WORD_SIZE + _TAG_SIZE] + [2 * hidden] * (layers - 1)
        )
        self.as_dependent = nn.Linear(2 * hidden, _ARC_SIZE)
        self.as_head = nn.Linear(2 * hidden, _ARC_SIZE)
        self.bilinear = nn.Linear(_ARC_SIZE, _ARC_SIZE)
        self.label_hidden = nn.Linear(4 * hidden, _LABEL_SIZE)
        self.label_output = nn.Linear(_LABEL_SIZE, relations)

    def encode(self, words: Tensor, tags: Tensor) -> Tensor:
        states = torch.cat([self.words(words), self.tags(tags)], dim=2)
        for layer in self.layers:
            states, _ = layer(self._drop(states))
        return self._drop(states)

    def head_scores(self, states: Tensor) -> Tensor:
        """[sentence, dependent, head]."""
        dependents: Tensor = self.bilinear(self._drop(functional.leaky_relu(self.as_dependent(states), 0.1)))
        heads = functional.leaky_relu(self.as_head(states), 0.1)
        return dependents @ heads.transpose(1, 2)

    def relation_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """[sentence, dependent, relation], given each node's head."""
        head_states = states.gather(1, heads.unsqueeze(2).expand_as(states))
        hidden = functional.relu(self.label_hidden(torch.cat([states, head_states], dim=2)))
        scores: Tensor = self.label_output(hidden)
        return scores

    def _drop(self, states: Tensor) -> Tensor:
        """One dropout mask for a whole sentence; a mask for each word is slow to draw on a CPU."""
        if not self.training:
            return states
        return states * functional.dropout(states.new_ones(len(states), 1, states.shape[2]), _DROPOUT)

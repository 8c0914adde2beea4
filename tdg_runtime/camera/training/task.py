"""What the training loop needs of either model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tdg_runtime.camera.card import Card

Track = Callable[[Sequence[Any], str], Iterable[Any]]


class Judgement(NamedTuple):
    """On held-out data."""

    metrics: dict[str, float]
    """The one that counts is first."""
    labels: list[str]
    confusions: np.ndarray
    """A row for what each was, and a column for what it was taken for."""


class Task(ABC):
    network: nn.Module
    shape: dict[str, Any]
    """The network's arguments."""
    card: Card
    count: int
    batch: int
    learning_rate: float
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")

    @abstractmethod
    def loss(self, chosen: np.ndarray, rng: np.random.Generator) -> Tensor: ...

    @abstractmethod
    def judge(self) -> Judgement: ...

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array.astype(np.float32)).to(self.device)

    def predict(self, run: Callable[[Tensor], Tensor], inputs: np.ndarray) -> np.ndarray:
        batches = (
            inputs[first : first + self.batch] for first in range(0, len(inputs), self.batch)
        )
        return np.concatenate([run(self.tensor(each)).float().cpu().numpy() for each in batches])

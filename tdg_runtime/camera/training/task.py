"""What the training loop needs of either model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from tdg_runtime.camera.card import Card

Track = Callable[[Sequence[Any], str], Iterable[Any]]


class Evaluation(NamedTuple):
    """How a model did on the held-out data."""

    metrics: dict[str, float]
    """The main metric comes first."""
    labels: list[str]
    confusions: np.ndarray
    """The confusion matrix, with true labels as rows and predicted ones as columns."""


class Task(ABC):
    network: nn.Module
    shape: dict[str, Any]
    """The arguments of the network's constructor, which the checkpoint stores."""
    card: Card
    count: int
    batch: int
    learning_rate: float
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")

    @abstractmethod
    def loss(self, chosen: np.ndarray, rng: np.random.Generator) -> Tensor: ...

    @abstractmethod
    def evaluate(self) -> Evaluation: ...

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array.astype(np.float32)).to(self.device)

    def predict(self, run: Callable[[Tensor], Tensor], inputs: np.ndarray) -> np.ndarray:
        batches = (
            inputs[first : first + self.batch] for first in range(0, len(inputs), self.batch)
        )
        return np.concatenate([run(self.tensor(each)).float().cpu().numpy() for each in batches])

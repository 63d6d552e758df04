"""Training one kind of network many times over, in plain Keras on any back end."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import keras
import numpy as np

from detectlab.dense.training import batches

_PREDICTED_AT_ONCE = 32  # larger batches fall out of the processor's cache


class Trainer:
    """Compiles once. Each `start` then gives what a newly built model would."""

    def __init__(self, build: Callable[[], keras.Model], steps: int, learning_rate: float) -> None:
        self.build, self.steps = build, steps
        self.model = build()
        warm_up = steps // 10
        schedule = keras.optimizers.schedules.CosineDecay(
            learning_rate / 10, steps - warm_up, warmup_target=learning_rate, warmup_steps=warm_up
        )
        self.model.compile(
            keras.optimizers.Adam(schedule),
            keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        )
        self.model.optimizer.build(self.model.trainable_variables)

    def start(self, seed: int) -> None:
        keras.utils.set_random_seed(seed)
        for variable, fresh in zip(self.model.variables, self.build().variables, strict=True):
            variable.assign(fresh.value)
        for variable in self.model.optimizer.variables:
            variable.assign(keras.ops.zeros(variable.shape, variable.dtype))

    def updates(
        self, grids: np.ndarray, labels: np.ndarray, seed: int, batch_size: int
    ) -> Iterator[int]:
        """Trains from the start, and yields the number of updates after each."""
        self.start(seed)
        endless = chain.from_iterable(batches(len(grids), batch_size, np.random.default_rng(seed)))
        for step, batch in enumerate(islice(endless, self.steps), 1):
            self.model.train_on_batch(grids[batch, ..., None], labels[batch].astype(np.int32))
            yield step

    def margins(self, grids: np.ndarray) -> np.ndarray:
        """The log-odds of "injected". Unlike probabilities, they do not saturate into ties."""
        parts = np.split(grids[..., None], range(0, len(grids), _PREDICTED_AT_ONCE)[1:])
        logits = np.concatenate([self.model.predict_on_batch(part) for part in parts])
        return logits[:, 1] - logits[:, 0]

"""Which samples to look at first."""

import math
from collections.abc import Callable

from gh_core.errors import GhostHandsError
from gh_distill.data.store import Sample, Store
from gh_distill.model.network import Model
from gh_distill.training.corpus import Item
from gh_distill.training.scoring import BATCH, losses_of


class Ranking:
    """Rendered labels are exact, so they are listed only if damaged."""

    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._model = store, model
        self.numbers = [n for n in store.numbers if not (store.sample(n).synthetic and store.is_whole(n))]
        self._losses: dict[int, float] = {}
        if not self.numbers:
            raise GhostHandsError(f"{store.folder}: no real samples to review. Add some with `collect` or `import`.")

    def score(self, numbers: list[int], advance: Callable[[], None] = lambda: None) -> None:
        for first in range(0, len(numbers), BATCH):
            items = []
            for number in numbers[first : first + BATCH]:
                self._losses.pop(number, None)
                if not self._store.is_whole(number):
                    self._losses[number] = math.inf
                elif (sample := self._store.sample(number)).label.placed:
                    items.append(Item(self._store, sample))
                advance()
            self._losses |= zip((item.sample.number for item in items), losses_of(self._model, items), strict=True)

    def loss(self, number: int) -> float | None:
        """None without a hand to score, and infinite for a damaged picture."""
        return self._losses.get(number)

    def by_loss(self) -> list[int]:
        """Worst first, then those without a hand to score, then those that have been dealt with."""
        return sorted(self.numbers, key=lambda n: (bool(self._store.edits.of(n)), -self._losses.get(n, -math.inf)))

    def unlabelled(self) -> list[int]:
        return [number for number in self.numbers if _wants_label(self._store.sample(number))]


def _wants_label(sample: Sample) -> bool:
    return not (sample.label.placed or sample.label.empty or sample.rejected)

"""The core of AutoSpreading. Nodes are in the rows of the graph's `Layout`."""

from dataclasses import dataclass

import numpy as np

from labelspread.methods.labels import Labels
from labelspread.methods.lanes import LANES
from labelspread.methods.runs import Evidence, Runs
from labelspread.methods.stacking import balancing_offsets, fit_weights
from labelspread.methods.walks import View, Walk, mixture

NEAR_DAMPING, NEAR_STEPS = 0.9, 12
FAR_DAMPING, FAR_STEPS = 0.99, 120
# A long walk stops once the contrast between classes has faded to this, so its length follows the graph's mixing time.
FADED, LONGEST_WALK = 0.7, 24
# The weights that hold until labels say otherwise: near labels, far labels, neighbours' beliefs, beliefs along a walk.
FIRST_PRIOR, PRIOR, TRUST = (0.0, 16.0), (0.0, 3.0, 1.0, 8.0), 0.2
# What other class sizes must gain over the labels' own shares, in log modularity + 0.3 × held-out accuracy.
HANDICAPS = {"labelled": 0.0, "equal": 0.005, "free": 0.01}
BALANCE_SAMPLE = 2000
FAINT = 0.01


@dataclass(frozen=True)
class Outcome:
    """The first run's probabilities (nodes × classes), and whether each held-out label was predicted."""

    beliefs: np.ndarray
    hits: np.ndarray


class Sharpener:
    """`contested` marks the nodes that several classes reach; only they count towards the classes' shares."""

    def __init__(
        self, views: list[View], labels: Labels, contested: np.ndarray, learn: bool, rng: np.random.Generator
    ) -> None:
        self.runs = runs = Runs(labels, rng)
        self.learn = learn
        counts = np.bincount(labels.classes[contested[labels.nodes]], minlength=labels.n_classes) + 1e-6
        self.labelled_shares = counts / counts.sum()
        self.sample = np.flatnonzero(contested)[:: max(1, contested.sum() // BALANCE_SAMPLE)]

        seeds = runs.clamp(runs.new_table())
        self.by_view, self.view_weights = [], np.ones(1)
        if len(views) > 1:
            self.by_view = [self._near_labels(view.near, seeds) for view in views]
            learned = self._fit(self.by_view, np.zeros(len(views)), 1.0, labels.counts / len(labels.nodes)) + 1e-4
            self.view_weights = learned / learned.sum()
        self.near = mixture([view.near for view in views], self.view_weights)
        self.far = mixture([view.far for view in views], self.view_weights)
        self.anchors = [self._near_labels(self.near, seeds), self._far_labels(seeds)]
        self.walk_length = self._walk_length()

    def best(self, shares: str, rounds: int) -> tuple[str, np.ndarray]:
        """The name of the best assumption about class sizes, and the beliefs under it."""
        equal = np.sign(self.labelled_shares.round(5))
        assumptions = {"labelled": self.labelled_shares, "equal": (equal + 1e-9) / equal.sum(), "free": None}
        if shares != "auto":
            assumptions = {shares: assumptions[shares]}
        elif np.allclose(self.labelled_shares, equal / equal.sum(), rtol=0.02, atol=1e-5):
            del assumptions["equal"]
        outcomes = {name: self._sharpen(sizes, rounds) for name, sizes in assumptions.items()}
        first, *others = outcomes
        gains = {first: 0.0} | {name: self._gain(outcomes[name], outcomes[first]) - HANDICAPS[name] for name in others}
        name = max(gains, key=gains.__getitem__)
        return name, self._with_ties(outcomes[name].beliefs)

    def _near_labels(self, walk: Walk, seeds: np.ndarray) -> Evidence:
        """The log of each class's part in the labels a few steps away. Being bounded, it suits a linear model."""
        runs = self.runs
        table = walk.spread(walk.spread(seeds, 1), NEAR_STEPS - 1, NEAR_DAMPING, restart=True)
        table /= np.maximum(runs.packed(runs.moments(table, walk.degrees)[0]), 1e-20)[:, None]
        np.log(table + np.float32(0.02), out=table)
        unit = Evidence(table, np.ones(runs.shape), np.zeros(runs.shape))
        runs.softmax([unit], np.ones(1), np.zeros(runs.shape), parts := runs.new_table())
        np.log(np.maximum(parts, 0) + np.float32(0.1 / runs.shape[1]), out=table)
        return unit

    def _far_labels(self, seeds: np.ndarray) -> Evidence:
        """Nearly the potential of Poisson learning: each class's labels, of equal mass, diffused until they mix."""
        masses = self.runs.packed(self.runs.moments(seeds, self.far.degrees)[0])
        sources = seeds / np.where(masses > 0, masses, np.inf)[:, None]
        table = self.far.spread(sources, FAR_STEPS, FAR_DAMPING, restart=True)
        table -= sources
        return self.runs.standardised(table, self.far.degrees)

    def _walk_length(self) -> int:
        runs, far, degrees = self.runs, self.anchors[1], self.far.degrees
        offsets = balancing_offsets(20 * runs.at(far, self.sample), self.labelled_shares)
        beliefs = runs.clamp(runs.softmax([far], np.array([20.0]), offsets, runs.new_table()))[
            : -(-runs.shape[1] // LANES)
        ]

        def contrast(table: np.ndarray) -> float:
            columns = runs.first_run(table)
            return float(
                degrees @ np.einsum("ij,ij->i", columns, columns)
                - ((degrees @ columns) ** 2).sum() / (degrees.sum() or 1)
            )

        start = contrast(beliefs)
        for steps in range(2, LONGEST_WALK, 2):
            beliefs = self.far.lazily(beliefs, 2)
            if contrast(beliefs) <= FADED**2 * start:
                return steps
        return LONGEST_WALK

    def _fit(self, evidence: list[Evidence], prior: np.ndarray, trust: float, shares: np.ndarray) -> np.ndarray:
        """Labels are reweighted halfway towards the assumed shares: all the way would be too noisy."""
        runs, counts = self.runs, self.runs.labels.counts
        if not self.learn or not len(runs.held_nodes):
            return prior
        importance = np.sqrt((shares + 1e-3) / np.maximum(counts, 1))[runs.held_classes]
        held_out = np.stack([runs.held_out(part) for part in evidence], axis=2)
        offsets = np.log((shares + 1e-3) * (counts + 1e-3)) / 2
        return fit_weights(held_out, runs.held_classes, importance / importance.mean(), offsets, prior, trust)

    def _sharpen(self, shares: np.ndarray | None, rounds: int) -> Outcome:
        """Weigh the evidence, balance the classes, and let the resulting beliefs be evidence in the next round."""
        runs, beliefs = self.runs, self.runs.new_table()
        recent: list[Evidence] = []
        assumed = np.full(runs.shape[1], 1 / runs.shape[1]) if shares is None else shares
        for number in range(rounds + 1):
            if number:
                recent.clear()
                runs.clamp(beliefs)
                recent.append(runs.standardised(self.near.spread(beliefs, 1), self.near.degrees))
                recent.append(runs.standardised(self.far.lazily(beliefs, self.walk_length), self.far.degrees))
            evidence = [*self.anchors, *recent, *self.by_view]
            weights = self._fit(
                evidence, np.r_[PRIOR if number else FIRST_PRIOR, np.zeros(len(self.by_view))], TRUST, assumed
            )
            if weights.max() < FAINT:  # nothing predicts the held-out labels, so the nearest labels break the ties
                weights[0] = FAINT
            logits = np.tensordot(weights, [runs.at(part, self.sample) for part in evidence], axes=1)
            runs.softmax(evidence, weights, balancing_offsets(logits, shares), beliefs)
            del evidence
        guesses = runs.held_out(Evidence(beliefs, np.ones(runs.shape), np.zeros(runs.shape))).argmax(axis=1)
        return Outcome(runs.first_run(beliefs).astype(np.float64), guesses == runs.held_classes)

    def _gain(self, outcome: Outcome, before: Outcome) -> float:
        """Wrong class sizes force cuts through dense regions. Modularity shows that, if classes are communities."""
        held, chance = self.runs.held_classes, 1 / self.runs.shape[1]
        sharper = np.log(self._modularity(outcome) / self._modularity(before))
        if not len(held):
            return sharper
        counts = np.bincount(held)[np.unique(held)]
        recall = (np.bincount(held, outcome.hits)[np.unique(held)] / counts).mean()
        noise = np.sqrt(chance * (1 - chance) * (1 / counts).sum()) / len(counts)
        skill = max(0, recall - chance - min(2 * noise, 0.25)) / (1 - chance)
        return skill * sharper + 0.3 * (outcome.hits.mean() - before.hits.mean())

    def _modularity(self, outcome: Outcome) -> float:
        labels, degrees = self.runs.labels, self.near.degrees
        classes = outcome.beliefs.argmax(axis=1)
        classes[labels.nodes] = labels.classes
        members = np.zeros((-(-labels.n_classes // LANES), len(classes), LANES), np.float32)
        own = (classes // LANES, np.arange(len(classes)), classes % LANES)
        members[own] = 1
        volumes = np.bincount(classes, degrees) / (degrees.sum() or 1)
        modularity = degrees @ self.near.spread(members, 1)[own] / (degrees.sum() or 1) - volumes @ volumes
        return max(float(modularity), 1e-3)

    def _with_ties(self, beliefs: np.ndarray) -> np.ndarray:
        """Where the labels themselves are tied at a node, sharpening can only have amplified rounding."""
        far = self.runs.first_run(self.anchors[1].table)
        top = far >= far.max(axis=1, keepdims=True) * (1 - 2e-6)
        counts = self.runs.labels.counts
        top &= counts == counts[beliefs.argmax(axis=1), None]  # `far` gives classes equal mass, whatever their labels
        tied = np.flatnonzero((top.sum(axis=1) > 1) & top[np.arange(len(far)), beliefs.argmax(axis=1)])
        beliefs[tied] = np.where(top[tied], beliefs[tied].max(axis=1, keepdims=True), beliefs[tied])
        return beliefs

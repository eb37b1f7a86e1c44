"""The settings of a tree, declared once. Flags, estimator parameters and the form follow this file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..base.errors import TreelabError
from ..base.notes import Note, Part, Setting
from ..base.options import SWITCH, checked, number, option, whole
from ..criteria import criterion_for
from ..criteria.function import ImpurityFunction
from .algorithms import ALGORITHMS, Algorithm, Branching, Cutting
from .costs import COSTS
from .domains import (
    ALGORITHM,
    AMOUNT,
    CLASS,
    CLASS_WEIGHTS,
    CRITERION,
    FEATURE_COUNT,
    JOBS,
    LEAST_AMOUNT,
    LEAST_SHARE,
    MISSING,
    PRUNING,
    SPLITTER,
    row_count,
)
from .monotone import MONOTONE

# The setting that has to give way, and the reason.
Clash = tuple[str, tuple[Part, ...]]


# Not frozen, because scikit-learn's estimators inherit these fields and set them in place.
@dataclass(kw_only=True, eq=False, repr=False)
class TreeSettings:
    algorithm: str = option("cart", ALGORITHM, "Algorithm", "How splits are chosen.", label="Algorithm")
    criterion: str | ImpurityFunction | None = option(  # noqa: RUF009 (this makes a field, as `field` does)
        None,
        CRITERION,
        "Algorithm",
        "CART's impurity. Default: gini, or squared_error for regression.",
        label="Impurity measure",
    )
    missing: str | None = option(
        None,
        MISSING,
        "Algorithm",
        "Where blanks go. Default: learned for CART, fractional for the others.",
        label="Blank values",
    )
    one_hot: bool = option(
        False, SWITCH, "Algorithm", "Hold CART to one category against the rest.", label="One category per split"
    )
    splitter: str = option(
        "best", SPLITTER, "Algorithm", "Each feature's best cut, or a random one.", label="Choice of cut"
    )
    max_features: str | int | float | None = option(
        None,
        FEATURE_COUNT,
        "Algorithm",
        "How many features each node draws. Default: all.",
        label="Features per node",
        unset="all",
    )
    max_depth: int | None = option(
        None, whole(1), "Size", "The most splits between the root and a leaf.", label="Depth limit", unset="none"
    )
    min_samples_split: int | float = option(
        2,
        row_count(0),
        "Size",
        "The fewest rows in a node that is split. 0 splits even parts of rows.",
        label="Rows needed to split",
    )
    min_samples_leaf: int | float | None = option(
        None,
        row_count(0),
        "Size",
        "The fewest rows in a leaf. Default: 1, or 2 for C4.5.",
        label="Rows needed in a leaf",
    )
    min_weight_fraction_leaf: float = option(
        0.0, LEAST_SHARE, "Size", "The least share of all weight in a leaf.", label="Share needed in a leaf"
    )
    max_leaf_nodes: int | None = option(
        None, whole(2), "Size", "The most leaves; the best splits go first.", label="Leaf limit", unset="none"
    )
    class_weight: str | Mapping[Any, float] | None = option(
        None,
        CLASS_WEIGHTS,
        "Algorithm",
        "'balanced', or weights by class such as yes=5,no=1.",
        label="Class weights",
        unset="equal",
    )
    event: str | None = option(
        None,
        CLASS,
        "Algorithm",
        "The class whose rate the segments report. Default: the rarer of two.",
        label="Event class",
        unset="the rarer of two",
    )
    cost: str | Mapping[Any, float] | None = option(
        None,
        COSTS,
        "Algorithm",
        "What a mistake on a class costs, as CLASS=N, or one mistake, as TRUE:SAID=N. Others cost 1.",
        label="Costs of mistakes",
        unset="1 each",
    )
    threshold: float | None = option(
        None,
        number("from 0 to 1", lambda v: 0 <= v <= 1),
        "Algorithm",
        "Say the event wherever its share is at least this.",
        label="Threshold for the event",
        unset="none",
    )
    monotone: Mapping[str, str] | None = option(
        None,
        MONOTONE,
        "Algorithm",
        "The event's share, or the value, never falls (+) or never rises (-) as a column rises.",
        label="Monotone constraints",
        unset="none",
    )
    min_impurity_split: float = option(
        0.0, LEAST_AMOUNT, "Size", "A node whose impurity is below this stays a leaf.", label="Impurity needed to split"
    )
    min_impurity_decrease: float = option(
        0.0,
        LEAST_AMOUNT,
        "Size",
        "The least gain of a split, weighted by the node's share of all rows.",
        label="Gain needed to split",
    )
    prune: str = option(
        "auto",
        PRUNING,
        "Pruning",
        "auto is cost-complexity for CART, pessimistic for C4.5 without costs, and none for ID3 and CLS.",
        label="Pruning method",
    )
    ccp_alpha: float | None = option(
        None,
        AMOUNT,
        "Pruning",
        "Pruning strength, as in scikit-learn. Default: by cross-validation.",
        label="Pruning strength α",
        unset="by cross-validation",
    )
    cp: float | None = option(
        None, AMOUNT, "Pruning", "Pruning strength, as in rpart.", label="Pruning strength cp", unset="not given"
    )
    confidence: float = option(
        0.25,
        number("above 0 and at most 0.5", lambda v: 0 < v <= 0.5),
        "Pruning",
        "Pessimistic pruning's confidence; lower prunes more.",
        label="Pruning confidence",
    )


@dataclass(kw_only=True)
class Settings(TreeSettings):
    forest: int | None = option(
        None,
        whole(1, 100_000),
        "Algorithm",
        "Grow a random forest of this many trees.",
        label="Trees in a forest",
        unset="a single tree",
    )
    seed: int = option(0, whole(0, 2**32 - 1), "Scoring", "The seed of every random draw.", label="Random seed")
    jobs: int | None = option(
        None, JOBS, "Scoring", "How many threads to use. Default: all cores.", label="Threads", unset="all cores"
    )

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def strength_is_given(self) -> bool:
        return self.ccp_alpha is not None or self.cp is not None

    def title(self, regression: bool) -> str:
        """Such as 'CART, gini'."""
        if self.method.criterion:
            return self.method.title
        criterion = criterion_for(self.resolved(regression).criterion)
        name = criterion.name if criterion.opaque else criterion.name.replace("_", " ")
        return f"{self.method.title}, {name}"

    def resolved(self, regression: bool) -> "Settings":
        """These settings with each default filled in. Raises the reason, if they make no sense together."""
        method = checked(self).method
        default_criterion = method.criterion or ("squared_error" if regression else "gini")
        default_features = "sqrt" if self.forest and not regression else None
        # With no floor on a node, there is none on its branches.
        default_leaf = 0 if self.min_samples_split == 0 else method.min_samples_leaf
        full = replace(
            self,
            criterion=self.criterion or default_criterion,
            missing=self.missing or method.missing,
            min_samples_leaf=default_leaf if self.min_samples_leaf is None else self.min_samples_leaf,
            max_features=self.max_features or default_features,
            prune=self._default_pruning() if self.prune == "auto" else self.prune,
        )
        for reason in full.clashes(regression).values():
            raise TreelabError(*reason.parts, code=reason.code)
        return full

    def _default_pruning(self) -> str:
        if self.strength_is_given:
            return "cost-complexity"
        usual = self.method.prune
        if usual == "pessimistic" and self.cost:
            usual = "cost-complexity"
        # Cost-complexity pruning is there to choose a size, which a limit on depth or leaves has done already.
        size_is_given = usual == "cost-complexity" and (self.max_depth or self.max_leaf_nodes)
        return "none" if self.forest or size_is_given else usual

    def clashes(self, regression: bool) -> dict[str, Note]:
        """The settings that cannot go with the algorithm, the task or each other, each with the reason."""
        found = [*self._algorithm_clashes(regression), *self._pruning_clashes(regression)]
        return {name: Note(*reason, code="clash") for name, reason in found}

    def _algorithm_clashes(self, regression: bool) -> Iterator[Clash]:
        method = self.method
        cart = Setting("algorithm", "cart")
        criterion = Setting("criterion", self.criterion)
        if regression and method.criterion:
            yield "algorithm", (f"{method.title} predicts classes; for regression use ", cart, ".")
        if method.criterion and self.criterion not in (None, method.criterion):
            yield "criterion", (f"{method.title} measures {method.criterion}; ", criterion, " needs ", cart, ".")
        elif regression and callable(self.criterion):
            yield (
                "criterion",
                ("A function as ", Setting("criterion"), " takes class shares, so it does not suit regression."),
            )
        elif self.criterion and criterion_for(self.criterion).regression != regression:
            yield "criterion", (criterion, f" does not suit {'regression' if regression else 'classification'}.")
        if method.branching is Branching.EACH_LEVEL and self.missing in ("learned", "surrogate"):
            why = f" needs CART's two-way splits; {method.title} takes fractional or impute."
            yield "missing", (Setting("missing", self.missing), why)
        if method.branching is Branching.EACH_LEVEL and self.one_hot:
            yield "one_hot", (Setting("one_hot"), f" is for CART; {method.title} gives each category a branch.")
        if method.cutting is Cutting.PENALISED and self.splitter == "random":
            why = f" cannot go with {method.title}, whose penalty counts the cuts tried."
            yield "splitter", (Setting("splitter", "random"), why)
        if regression and self.class_weight is not None:
            yield "class_weight", (Setting("class_weight"), " does not suit regression.")
        if regression and self.event is not None:
            yield "event", (Setting("event"), " names a class, and does not suit regression.")
        if regression and self.cost:
            yield "cost", (Setting("cost"), " prices wrong classes, and does not suit regression.")
        if regression and self.threshold is not None:
            yield "threshold", (Setting("threshold"), " is a class's share, and does not suit regression.")

    def _pruning_clashes(self, regression: bool) -> Iterator[Clash]:
        prune = Setting("prune", self.prune)
        if regression and self.prune == "pessimistic":
            yield "prune", (prune, " counts wrong classes, and does not suit regression.")
        elif self.cost and self.prune == "pessimistic":
            yield "prune", (prune, " bounds a rate of errors, and cannot count ", Setting("cost"), "; choose another.")
        if self.forest and not self.strength_is_given and self.prune not in ("auto", "none"):
            yield "prune", ("A forest's trees grow unpruned; leave out ", prune, ".")
        if self.ccp_alpha is not None and self.cp is not None:
            yield "cp", (Setting("ccp_alpha"), " and ", Setting("cp"), " each set the pruning strength; give one.")
        if self.strength_is_given and self.prune not in ("auto", "cost-complexity"):
            strength = "cp" if self.ccp_alpha is None else "ccp_alpha"
            yield strength, (Setting(strength), " is for cost-complexity pruning, not ", prune, ".")

"""The trees that must not move, a line for each node. Run this file to write them anew after an intended change."""

import gzip
import json

from making import DIABETES, IRIS, PENGUINS, ROOT, TITANIC, WEATHER, model_of

PINNED = ROOT / "tests" / "files" / "pinned-trees.json.gz"

BLANK_RULES = {
    "cls": ["fractional", "impute"],
    "id3": ["fractional", "impute"],
    "c45": ["fractional", "impute"],
    "cart": ["learned", "surrogate", "fractional", "impute"],
}
PRUNINGS = ["none", "cost-complexity", "reduced-error", "pessimistic"]
CART_VARIANTS = [
    {"one_hot": True},
    {"splitter": "random", "seed": 3},
    {"max_leaf_nodes": 9},
    {"min_samples_leaf": 7, "prune": "none"},
    {"cp": 0.01},
    {"ccp_alpha": 0.004},
    {"forest": 2, "max_depth": 5},
]


def _classification_cases():
    for sample in (WEATHER, IRIS, PENGUINS, TITANIC):
        has_blanks = sample in (PENGUINS, TITANIC)
        for algorithm, rules in BLANK_RULES.items():
            for missing in rules if has_blanks else rules[:1]:
                for prune in PRUNINGS:
                    yield sample, {"algorithm": algorithm, "missing": missing, "prune": prune}
        for variant in [*CART_VARIANTS, {"criterion": "entropy"}, {"class_weight": "balanced"}]:
            yield sample, variant


def _regression_cases():
    for criterion in ("squared_error", "absolute_error"):
        for prune in PRUNINGS[:3]:
            yield DIABETES, {"criterion": criterion, "prune": prune}
        # Categories and blanks, which the diabetes table lacks.
        fares = {"target": "Fare", "criterion": criterion}
        for missing in BLANK_RULES["cart"]:
            yield TITANIC, fares | {"missing": missing, "max_depth": 6}
        for variant in CART_VARIANTS:
            yield TITANIC, fares | {"max_depth": 6} | variant


def cases():
    """Each case's sample and choices, by a name that tells them."""
    named = {}
    for sample, choices in [*_classification_cases(), *_regression_cases()]:
        name = " ".join([sample.stem, *(f"{key}={value}" for key, value in choices.items())])
        named[name] = sample, choices
    return named


def _test_words(split):
    sides = f"{list(split.left)}|{list(split.right)}"
    return f"{split.feature} {split.kind.name} {split.threshold!r} {sides} {split.flipped} {split.agreement:.6g}"


def _node_line(tree, node):
    nodes = tree.nodes
    answers = " ".join(f"{answer:.6g}" for answer in tree.answers[node])
    line = f"depth {nodes.depth[node]}, weight {nodes.weight[node]:.6g}, answers {answers}"
    if tree.is_leaf[node]:
        return f"{line}, stop {nodes.stop[node]}"
    return f"{line}, blank {nodes.blank[node]}, tests {'; '.join(map(_test_words, tree.splits(node)))}"


def node_lines(sample, choices):
    return [_node_line(tree, node) for tree in model_of(sample, **choices).trees for node in tree.walk()]


def pinned():
    return json.loads(gzip.decompress(PINNED.read_bytes()))


if __name__ == "__main__":
    trees = {name: node_lines(*case) for name, case in cases().items()}
    PINNED.write_bytes(gzip.compress(json.dumps(trees).encode(), mtime=0))

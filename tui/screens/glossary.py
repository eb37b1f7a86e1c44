"""What the numbers and marks mean, with the Chinese terms of Zhou Zhihua's and Li Hang's books where they have one."""

# Each term, its Chinese name, and its meaning. Where the two books differ, Zhou's name stands first.
TERMS = [
    ("feature", "属性 / 特征", "A column that a node may split on."),
    ("cut", "划分点 / 切分点", "The threshold at which a number is split in two."),
    ("entropy", "信息熵 / 经验熵", "H(D) = −Σ p log₂ p, over the classes' shares p. 0 is a pure node."),
    ("H(D|A)", "条件熵", "The branches' entropies, each weighted by its share of the rows."),
    ("gain", "信息增益", "The entropy before a split, less the branches' weighted entropy. ID3 ranks by it."),
    ("SplitInfo", "固有值", "Split information: the entropy of the branches' sizes."),
    ("ratio", "增益率 / 信息增益比", "Gain divided by split information. It holds back many small branches."),
    (
        "net ratio",
        "净增益率",
        "C4.5 ranks by (gain − penalty) / split information. Greyed rows have below-average net gain, and cannot win.",
    ),
    (
        "penalty",
        "惩罚项",
        "log₂(cuts tried) / rows: what C4.5 takes off a number's gain for having had many cuts to choose from."
        " The textbooks' C4.5 has none.",
    ),
    (
        "gini",
        "基尼值 / 基尼指数",
        "1 − Σ p², over the classes' shares p. 0 is a pure node. CART ranks by its decrease, Δgini.",
    ),
    (
        "ΔMSE",
        "均方误差的减少量",
        "The drop in mean squared error, for regression. ΔMAE is the drop in mean absolute error (平均绝对误差).",
    ),
    ("blank", "缺失值", "A cell with no value."),
    ("leaf", "叶结点", "A node that is not split, and gives an answer."),
    ("pruning", "剪枝", "Giving up splits that do not help on new rows: early (预剪枝), or once grown (后剪枝)."),
    ("training", "训练集", "A score on the rows that the tree grew from, which flatters it. v has one on unseen rows."),
    ("validation", "验证集", "The rows that pruning judges by. The tree does not grow from them."),
    ("held out", "测试集", "The rows that are kept aside to score the tree (留出法)."),
    ("lift", "提升度", "The event's rate in some rows, over its rate in all."),
    ("captured", "查全率 / 召回率", "The share of all events that lie in the rows selected: the recall."),
    ("PSI", "群体稳定性指标", "How far rows have moved between leaves or bins. Below 0.1 is steady, and 0.25 is far."),
    ("wins", "自助法胜率", "With b: the share of bootstrap resamples of this node's rows in which the feature wins."),
]
MARKS = [
    ("★ ✎ ◀ ◁", "The winner; a split or prune made by hand; the latest step; the coming one."),
    ("→", "In the tree: a leaf's answer, and that class's share of its rows. The bar shows every class's."),
    ("[press a]", "After the name of a setting: the key that opens the form that has it."),
]
MEANINGS = [*((term, f"{chinese} · {meaning}") for term, chinese, meaning in TERMS), *MARKS]

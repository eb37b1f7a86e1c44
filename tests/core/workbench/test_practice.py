import pytest
from making import CHINESE, DIABETES, IRIS, TITANIC, WEATHER, experiment_of
from treelab.core import TreelabError
from treelab.core.workbench.practice.exercise import Exercise, Stage
from treelab.core.workbench.practice.score import Outcome
from treelab.core.workbench.session import Session

NUMBERS = "x,y\n1,a\n2,a\n4,a\n6,b\n7,a\n8,b\n9,b\n"
DATES = "day,at,y\n" + "".join(f"2021-03-0{n},1{n}:30,{'aababb'[n - 1]}\n" for n in range(1, 7))
MANY_BRANCHES = "x,y\n" + "".join(f"v{n % 14},{'ab'[n % 3 == 0]}\n" for n in range(70))
FEW_VALUES = "x,z,y\n1,p,1.5\n2,q,2\n3,p,4\n,q,9\n5,p,8\n6,q,13\n"


def exercise_on(source, **values):
    view = Session(experiment_of(source, **values)).view()
    return Exercise(view.timeline, view.words)


def asked(subject, source=WEATHER, algorithm="id3", **values):
    exercise = exercise_on(source, algorithm=algorithm, **values)
    while exercise.question.subject != subject:
        exercise.skip()
    return exercise


def shown(exercise):
    sheet = exercise.sheet()
    lines = [" ".join([line.label, line.text, *(line.equation.steps if line.equation else [])]) for line in sheet.lines]
    return "\n".join([*lines, sheet.feedback.text, sheet.prompt])


def test_the_steps_under_c45_end_with_the_ratio():
    exercise = exercise_on(WEATHER, algorithm="c45")
    exercise.skip()
    exercise.skip_feature()
    assert [(result.subject, result.answer) for result in exercise.results] == [
        ("the entropy of this node", "0.940"),
        ("the entropy where outlook = overcast", "0.000"),
        ("the entropy where outlook = rainy", "0.971"),
        ("the entropy where outlook = sunny", "0.971"),
        ("the gain of outlook", "0.247"),
        ("the split information of outlook", "1.577"),
        ("the gain ratio of outlook", "0.156"),
    ]


@pytest.mark.parametrize(
    ("source", "values"),
    [
        *[(WEATHER, {"algorithm": name}) for name in ("cls", "id3", "c45", "c45-textbook", "cart")],
        *[(TITANIC, {"algorithm": name, "max_depth": 2}) for name in ("c45", "c45-textbook", "cart")],
        (TITANIC, {"missing": "surrogate", "class_weight": "balanced", "max_depth": 1}),
        (CHINESE, {"algorithm": "c45-textbook"}),
        (DATES, {"algorithm": "id3"}),
        ("x,y\n-inf,a\n1,a\n2,b\n3,a\ninf,b\n", {"algorithm": "id3"}),
        (MANY_BRANCHES, {"algorithm": "c45-textbook"}),
        (IRIS, {"splitter": "random", "max_depth": 2}),
        (DIABETES, {"max_depth": 1}),
        (FEW_VALUES, {"task": "regression"}),
        (FEW_VALUES, {"task": "regression", "criterion": "absolute_error", "missing": "surrogate"}),
    ],
    ids=lambda value: "-".join(map(str, value.values())) if isinstance(value, dict) else "",
)
def test_each_answer_and_each_formula_as_printed_is_right(source, values):
    exercise = exercise_on(source, **values)
    while exercise.stage is not Stage.OVER:
        if exercise.stage is Stage.NODE_DONE:
            exercise.enter("")
            continue
        question = exercise.question
        equation = question.working[-1].equation
        if equation and "…" not in equation.formula:
            assert question.judge(equation.formula).is_right, equation
        exercise.enter(question.answer)
        assert exercise.results[-1].outcome is Outcome.FIRST_TRY, question.subject
    count = len(exercise.results)
    assert f"Score: {count} of {count}" in shown(exercise)


@pytest.mark.parametrize("typed", ["0.247", "0,246", "0.25", "24.7%", "0.94-10/14*0.971"])
def test_hand_rounding_is_allowed(typed):
    assert asked("the gain of outlook").question.judge(typed).is_right


def test_a_comma_that_could_be_either_is_read_as_it_was_meant():
    assert asked("the split information of outlook", algorithm="c45").question.judge("1,577").is_right
    assert exercise_on(DIABETES).question.judge("5,930").is_right


@pytest.mark.parametrize(
    ("algorithm", "subject", "typed", "words"),
    [
        ("id3", "the entropy of this node", "-0.94", "sign"),
        ("id3", "the entropy of this node", "0.41", "one class's term"),
        ("id3", "the entropy of this node", "0.459", "That is the gini"),
        ("cart", "the gini of this node", "0.541", "Subtract it from 1"),
        ("id3", "the entropy where outlook = rainy", "0.347", "next step"),
        ("id3", "the gain of outlook", "0.293", "weighted the branches equally"),
        ("id3", "the gain of outlook", "0.171", "natural logarithms"),
        ("id3", "the gain of outlook", "0.074", "base-10"),
        ("id3", "the gain of outlook", "0.694", "conditional entropy"),
        ("id3", "the gain of outlook", "0.156", "gain ratio"),
        ("id3", "the gain of outlook", "0.2", "its share of the rows"),
        ("c45", "the split information of outlook", "0.940", "entropy of the classes"),
        ("c45", "the gain ratio of outlook", "0.247", "Divide it"),
        ("id3", "the winner", "hum", "another's is larger"),
        ("c45", "the winner", "windy", "below the average"),
    ],
)
def test_a_slip_is_diagnosed_and_the_answer_is_withheld(algorithm, subject, typed, words):
    exercise = asked(subject, algorithm=algorithm)
    exercise.enter(typed)
    feedback = exercise.sheet().feedback.text
    assert words in feedback
    assert exercise.question.subject == subject
    assert exercise.question.answer not in feedback.replace(typed, "")


def test_no_figure_is_in_sight_before_it_is_asked():
    for subject in ("the entropy of this node", "the gain of outlook", "the gain ratio of outlook"):
        exercise = asked(subject, algorithm="c45")
        assert exercise.question.answer not in shown(exercise)


def test_two_tries_and_then_the_answer_and_the_recap():
    exercise = exercise_on(WEATHER, algorithm="id3")
    exercise.enter(" ")
    with pytest.raises(TreelabError, match="not a number"):
        exercise.enter("lots")
    for typed in ("0.652", "0.94", "0", "0.5", "0.6"):
        exercise.enter(typed)
    assert "is 0.971" in exercise.sheet().feedback.text
    exercise.skip()
    exercise.end()
    recap = shown(exercise)
    assert "Score: 1.5 of 3" in recap
    assert "1 right at once, 1 right at the second try, 1 missed, 1 skipped" in recap
    assert "0.652. You used natural logarithms" in recap


def test_a_long_sum_leaves_room_for_its_diagnosis():
    exercise = exercise_on(WEATHER, algorithm="id3")
    exercise.enter("-9/14 * ln(9/14) - 5/14 * ln(5/14)")
    assert exercise.sheet().feedback.text.startswith("Not quite. You used natural logarithms.")


def test_a_cut_is_judged_by_how_it_divides_the_rows():
    exercise = asked("the best cut of x", NUMBERS)
    assert "4→a;  6→b" in shown(exercise)
    judge = exercise.question.judge
    assert all(judge(typed).is_right for typed in ("5", "(4+6)/2", "≤ 4", "5,5"))
    assert "another's is larger" in judge("1.5").remark
    assert "every row the same way" in judge("9").remark


def test_a_cut_that_the_limits_bar_is_told_apart():
    exercise = asked("the best cut of x", "x,y\n1,a\n2,b\n3,b\n4,b\n5,b\n6,b\n", min_samples_leaf=2)
    assert "the limit on a branch's size" in exercise.question.judge("1.5").remark


def test_ties_are_right():
    assert asked("the best cut of x", "x,y\n1,a\n2,b\n3,b\n4,a\n").question.judge("3.5").is_right
    assert asked("the winner", "a,b,y\n" + "1,1,no\n5,5,yes\n" * 3).question.judge("b").is_right


def test_a_feature_that_cannot_split_is_not_asked_about():
    exercise = exercise_on("a,b,y\n" + "p,u,no\np,v,no\nq,u,no\nq,v,yes\n" * 2, algorithm="id3")
    while exercise.stage is Stage.ASKING:
        exercise.skip()
    exercise.enter("")
    exercise.skip()
    assert exercise.sheet().title.startswith("At a = q")
    assert exercise.question.subject == "the entropy where b = u"


def test_it_starts_at_the_coming_split_or_else_at_the_root():
    session = Session(experiment_of(WEATHER, algorithm="id3"))
    for act, title in ((session.step, "At outlook ="), (session.run, "At the root")):
        act()
        assert Exercise(session.timeline, session.view().words).sheet().title.startswith(title)
    with pytest.raises(TreelabError, match="one leaf"):
        exercise_on("x,y\n1,a\n2,a\n1,b\n2,b\n", algorithm="id3")


def test_the_slips_with_blanks_and_with_the_penalty():
    with_blanks = "x,y\n" + "p,a\nq,b\n" * 3 + "q,a\nq,b\n,a\n,b\n"
    assert "known rows" in asked("the gain of x", with_blanks).question.judge("0.549").remark
    assert "blanks" in asked("the split information of x", with_blanks, "c45").question.judge("0.954").remark
    parted = "x,y\n" + "".join(f"{n},{'ab'[n >= 6]}\n" for n in range(12))
    assert "left out the penalty" in asked("the net gain ratio of x", parted, "c45").question.judge("1").remark


def test_a_cut_that_a_constraint_bars_is_asked_about_and_refused_for_that_reason():
    rows = "x,y\n" + "".join(f"{place}.5,{target}\n" for place, target in enumerate("bbaaaaba"))
    exercise = asked("the best cut of x", rows, "cart", monotone={"x": "+"}, event="b")
    assert "never falls as x rises" in exercise.question.text
    assert "ruled out by the monotone constraint" in exercise.question.judge("1").remark

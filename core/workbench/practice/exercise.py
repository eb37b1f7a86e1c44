"""The exercise: the questions at each node in the order of the tree's steps, with two tries at each."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from ...analysis.gains import GainTable
from ...base.errors import TreelabError, counted
from ...base.progress import checkpoint
from ...explain.labels import Words, size_of
from ...explain.lines import GAP, Line
from ...explain.working import MOST_BRANCHES
from ...tree.node import Node
from ..timeline import Timeline
from .cuts import cut_question
from .measures import measure_questions, node_question
from .questions import Question
from .score import Outcome, Result, WrongTry, recap, score
from .winner import contenders, winner_question

TRIES = 2
# A longer answer is not said back, so that its diagnosis has room.
MOST_ECHOED = 30


class Stage(Enum):
    ASKING = auto()
    NODE_DONE = auto()
    OVER = auto()


@dataclass(frozen=True)
class Feedback:
    text: str = ""
    is_right: bool = False


@dataclass(frozen=True)
class Sheet:
    """All that the learner sees at one moment. It never changes, so any thread may read it."""

    stage: Stage
    title: str
    progress: str
    lines: Sequence[Line]
    feedback: Feedback = field(default_factory=Feedback)
    prompt: str = ""
    wants_number: bool = False
    # Whether anything has been tried or skipped yet.
    has_score: bool = True


def _questions(words: Words, table: GainTable) -> Iterator[Question | None]:
    yield node_question(words, table)
    features = contenders(table)
    for feature in features:
        checkpoint()
        if division := table.division(feature):
            yield cut_question(words, table, division)
            yield from measure_questions(words, table, division)
    yield winner_question(words, table, features)


def _has_split_ahead(timeline: Timeline) -> bool:
    return timeline.position < len(timeline.splits)


def _split_lines(words: Words, node: Node) -> list[Line]:
    assert node.split
    heading = Line.heading(f"Split on {words.named(node.split)}", "by hand, earlier" if node.by_hand else "")
    children = node.children
    lines = [heading]
    for child in children[:MOST_BRANCHES]:
        holds = size_of(child) if words.schema.regression else words.classes_in(child)
        lines.append(Line(words.edge_to(child), holds))
    if len(children) > MOST_BRANCHES:
        lines.append(Line("", f"… and {len(children) - MOST_BRANCHES:,} more branches"))
    return lines


class Exercise:
    """It steps through a timeline of its own, so the learner's tree stays as it is.

    Its methods read rows, and are called from one thread at a time.
    """

    def __init__(self, timeline: Timeline, words: Words) -> None:
        """It starts at the coming split, or at the root if the tree is grown."""
        timeline = timeline.at(timeline.position)
        self._timeline = timeline if _has_split_ahead(timeline) else timeline.at(0)
        if not _has_split_ahead(self._timeline):
            raise TreelabError("This tree is one leaf, so there is no split to practise on.")
        self._words = words
        self.results: list[Result] = []
        self._wrong_tries: list[WrongTry] = []
        self._open_node()

    def _open_node(self) -> None:
        timeline = self._timeline
        self._node = timeline.tree.node(timeline.node_of(timeline.position + 1) or 0)
        self._place = ", ".join(map(self._words.branch_to, self._node.lineage()[1:])) or "the root"
        table = GainTable.at(timeline.training_set, timeline.tree, self._node.id)
        self._waiting = deque(question for question in _questions(self._words, table) if question)
        self._question_count = len(self._waiting)
        self._working: list[Line] = []
        self._feedback = Feedback()
        self.stage = Stage.ASKING

    @property
    def question(self) -> Question:
        return self._waiting[0]

    def _record(self, outcome: Outcome) -> None:
        if outcome is Outcome.SKIPPED and self._wrong_tries:
            outcome = Outcome.MISSED
        self.results.append(
            Result(self._place, self.question.subject, self.question.answer, outcome, self._wrong_tries)
        )
        self._wrong_tries = []

    def _settle(self, outcome: Outcome) -> None:
        """Write the answer into the working, and go on to the next question or to the split."""
        self._record(outcome)
        settled = self._waiting.popleft()
        self._working += settled.working
        if not self._waiting:
            self._timeline = self._timeline.at(self._timeline.position + 1)
            tree = self._timeline.tree
            self._working += [GAP, *_split_lines(self._words, tree.node(tree.find(self._node.path)))]
            self.stage = Stage.NODE_DONE
        elif (feature := self.question.feature) is not None and feature != settled.feature:
            self._working += [GAP, Line.heading(f"A: {self._words.feature(feature)}")]

    @property
    def _answer_in_words(self) -> str:
        subject = self.question.subject
        return f"{subject[0].upper()}{subject[1:]} is {self.question.answer}."

    def _mark(self, text: str) -> None:
        verdict = self.question.judge(text)
        if verdict.is_right:
            self._feedback = Feedback(f"Right. {self._answer_in_words} {verdict.remark}".strip(), is_right=True)
            self._settle(Outcome.SECOND_TRY if self._wrong_tries else Outcome.FIRST_TRY)
            return
        self._wrong_tries.append(WrongTry(text, verdict.remark))
        opening = f"Not {text}." if len(text) <= MOST_ECHOED else "Not quite."
        if len(self._wrong_tries) < TRIES:
            self._feedback = Feedback(f"{opening} {verdict.remark} Try again.")
        else:
            self._feedback = Feedback(f"{opening} {verdict.remark} {self._answer_in_words}")
            self._settle(Outcome.MISSED)

    def enter(self, text: str) -> None:
        """Mark an answer; or after a node's last, go on. An empty answer is none, and costs no try."""
        if self.stage is Stage.ASKING and text.strip():
            self._mark(text.strip())
        elif self.stage is Stage.NODE_DONE and _has_split_ahead(self._timeline):
            self._open_node()
        elif self.stage is Stage.NODE_DONE:
            self.end()

    def skip(self) -> None:
        """Give the answer to this question."""
        if self.stage is Stage.ASKING:
            self._feedback = Feedback(self._answer_in_words)
            self._settle(Outcome.SKIPPED)

    def skip_feature(self) -> None:
        """Give the answers to all that is left of this feature's questions."""
        if self.stage is Stage.ASKING:
            feature = self.question.feature
            self.skip()
            while feature is not None and self._waiting and self.question.feature == feature:
                self.skip()

    def end(self) -> None:
        if self._wrong_tries:
            self._record(Outcome.MISSED)
        self.stage = Stage.OVER

    def sheet(self) -> Sheet:
        progress = f"score {score(self.results)}"
        if self.stage is Stage.OVER:
            return Sheet(self.stage, "How it went", progress, recap(self.results))
        title = f"At {self._place} · {counted(self._node.rows, 'row')}"
        lines = list(self._working)
        if self.stage is Stage.NODE_DONE:
            ahead = "Next comes another node." if _has_split_ahead(self._timeline) else "The tree is grown."
            return Sheet(self.stage, title, progress, lines, self._feedback, f"This node is done. {ahead}")
        if lines:
            lines.append(GAP)
        lines += [Line.heading("Given"), *self.question.given]
        number = self._question_count - len(self._waiting) + 1
        progress = f"question {number} of {self._question_count} here · {progress}"
        return Sheet(
            self.stage,
            title,
            progress,
            lines,
            self._feedback,
            self.question.text,
            wants_number=self.question.wants_number,
            has_score=bool(self.results or self._wrong_tries),
        )

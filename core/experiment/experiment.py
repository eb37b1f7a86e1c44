"""A table under the user's choices: its training rows, and the rows held out to score on."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..analysis.segments import require_known_event
from ..base.errors import TreelabError
from ..base.notes import Note
from ..criteria import criterion_for
from ..data.columns import Column
from ..data.dataset import Dataset
from ..growing.training_set import TrainingSet
from ..growing.weights import require_weighted_classes
from ..io.role_guesses import Role
from ..io.roles import Roles, assign_roles, blank_target_note
from ..io.row_roles import counts_in
from ..io.sources import Origin, Source
from ..io.table import Table
from ..io.trained import Trained
from ..settings.choices import Choices
from ..settings.deciding import event_name, require_decidable
from ..settings.model_settings import Settings
from .folds import hold_out
from .named_rows import part_marked, part_named
from .unseen_classes import require_a_seen_class, unseen_class_notes


def require_fitting_classes(train: Dataset, settings: Settings) -> None:
    """Refuses the settings that name a class which these rows lack, or that need one named."""
    require_known_event(train.schema, settings.event)
    require_decidable(settings, train)
    require_weighted_classes(train, settings)


def with_thin_text_tried(roles: Roles, choices: Choices) -> Roles:
    """The roles with the thin text that predicts. The rows that these choices hold out have no say."""
    if not roles.on_trial:
        return roles
    thin = roles.dataset_of(roles.on_trial)
    if choices.scoring.validation_rows:
        thin, _ = part_named(thin, choices.scoring.validation_rows, len(roles.table))
    if choices.columns.test_where:
        thin, _ = part_marked(thin, roles, choices.columns.test_where)
    training = thin.cases
    if choices.scoring.test_size:
        (training, _), _ = hold_out(thin, choices.scoring.test_size, choices.settings.seed)
    return roles.after_trial(thin, training, choices.settings.seed)


def _namesake(table: Table, column: Column | None) -> Column | None:
    """The table's column of the same name, if it has one."""
    index = None if column is None else table.names.get(column.name)
    return None if index is None else table.column(index)


def labelled_like(table: Table, roles: Roles) -> tuple[Dataset, list[Note]]:
    """Another table's rows that have a target, read as the training rows were; and the notes on them."""
    schema = roles.dataset.schema
    features = table.like(schema.features)
    target = table.target_like(schema.target)
    if target.missing == len(table):
        raise TreelabError(f"The target '{target.name}' is blank in every row of {table.name}.", code="blank-target")
    notes = [*table.notes([*features, target])]
    if target.missing:
        notes.append(blank_target_note(target))
    for role in (Role.WEIGHT, Role.COUNT):
        if (column := roles.column_of(role)) and _namesake(table, column) is None:
            notes.append(Note(f"it has no '{column.name}', so each of its rows counts once", code=f"no-{role.value}"))
    dataset = Dataset.of(features, target, _namesake(table, roles.column_of(Role.WEIGHT)))
    if count := _namesake(table, roles.column_of(Role.COUNT)):
        dataset = replace(dataset, counts=counts_in(count))
    if schema.target.exposure:
        dataset = dataset.weighted_by(table.exposure_for(schema.target))
    return dataset.labelled(), [note.about(table.name) for note in notes]


def _table_like(path: str, roles: Roles, choices: Choices, hashed: bool = False) -> Table:
    features = [column.name for column in roles.dataset.features]
    table = roles.table
    trained = Trained(
        choices.reading, features, table.nameless_width, table.sheet.query_dialect, choices.columns.numeric
    )
    return Table.like_training(Path(path), trained, hashed=hashed)


def _with_validation(roles: Roles, choices: Choices) -> tuple[Dataset, list[Note]]:
    """The table's rows, with those that the user named to prune by set apart."""
    scoring = choices.scoring
    if scoring.validation:
        validation, notes = labelled_like(_table_like(scoring.validation, roles, choices), roles)
        require_a_seen_class(roles.dataset, validation, Path(scoring.validation).name)
        return replace(roles.dataset, validation=validation), notes
    if scoring.validation_rows:
        rest, validation = part_named(roles.dataset, scoring.validation_rows, len(roles.table))
        return replace(rest, validation=validation), []
    return roles.dataset, []


@dataclass(frozen=True, eq=False)
class Experiment:
    choices: Choices
    roles: Roles
    train: Dataset
    test: Dataset | None
    notes: list[Note]
    # Where the held-out rows are a file of their own.
    test_origin: Origin | None = None

    @classmethod
    def open(cls, path: Path, choices: Choices) -> "Experiment":
        return cls.on(Table.read(Source.open(path), choices.reading), choices)

    @classmethod
    def on(cls, table: Table, choices: Choices) -> "Experiment":
        criterion = choices.settings.criterion
        if criterion and criterion_for(criterion).for_counts and choices.columns.task is None:
            # Small counts would pass for classes.
            choices = choices.changed({"task": "regression"})
        return cls.begin(assign_roles(table, choices.columns), choices)

    @classmethod
    def begin(cls, roles: Roles, choices: Choices) -> "Experiment":
        """An experiment to grow a new tree in. A saved tree's needs no trial or check, and comes from `of`."""
        choices = choices.with_exact_names(roles.table.names)
        experiment = cls.of(with_thin_text_tried(roles, choices), choices)
        require_fitting_classes(experiment.train, choices.settings)
        if choices.scoring.test and experiment.test:
            require_a_seen_class(experiment.train, experiment.test, Path(choices.scoring.test).name)
        return experiment.with_steady_event()

    def with_steady_event(self) -> "Experiment":
        """A constraint is on the rarer class. This names that class, if a random hold-out has made it the commoner."""
        settings, whole = self.choices.settings, self.roles.dataset
        is_by_default = settings.monotone and settings.event is None and len(self.train.schema.classes) == 2
        if not is_by_default or not self.choices.scoring.test_size or len(whole.schema.classes) != 2:
            return self
        event = event_name(settings, whole)
        if event == event_name(settings, self.train):
            return self
        return replace(self, choices=self.choices.changed({"event": event}))

    @classmethod
    def of(cls, roles: Roles, choices: Choices) -> "Experiment":
        scoring = choices.scoring
        rows, notes = _with_validation(roles, choices)
        train, test, test_origin = rows, None, None
        if scoring.test_size:
            (kept, held), remarks = hold_out(rows, scoring.test_size, choices.settings.seed)
            train, test = rows.with_only(kept).checked(), rows.with_only(held)
            notes += remarks
        elif choices.columns.test_where:
            train, test = part_marked(rows, roles, choices.columns.test_where)
        elif scoring.test:
            test_table = _table_like(scoring.test, roles, choices, hashed=True)
            test_origin = test_table.origin
            test, remarks = labelled_like(test_table, roles)
            notes += remarks
        for unseen in (test, train.validation):
            if unseen:
                notes += unseen_class_notes(train, unseen)
        return cls(choices, roles, train, test, [*roles.notes, *notes], test_origin)

    @property
    def table(self) -> Table:
        return self.roles.table

    @property
    def inputs(self) -> list[Path]:
        """The files that were read, which nothing may write over."""
        return self.choices.files_with(self.table.origin)

    def forest_settings(self, trees: int = 100) -> Settings:
        """The settings for a forest beside the single tree."""
        settings = self.choices.settings
        return replace(settings, forest=settings.forest or trees, prune="auto", ccp_alpha=None, cp=None)

    @cached_property
    def training_set(self) -> TrainingSet:
        """The single tree's training set, whether or not a forest is asked for too."""
        return TrainingSet(self.train, replace(self.choices.settings, forest=None))

"""Small tables to try treelab on. SOURCES.md credits each."""

from pathlib import Path

FOLDER = Path(__file__).parent

SAMPLES = {
    "titanic.csv": "891 passengers: who survived?",
    "weather.csv": "Quinlan's 14 days: small enough to check by hand",
    "penguins.csv": "344 Palmer penguins of three species",
    "iris.csv": "150 irises of three species, numbers only",
    "diabetes.csv": "442 patients: a regression tree for a year's progression",
}

"""Homework: a worksheet and its worked key, drawn from a seed."""

from exactree.presentation.exercises.sheets import TOPICS, Exercise, exercise

__all__ = ["TOPICS", "Exercise", "exercise"]

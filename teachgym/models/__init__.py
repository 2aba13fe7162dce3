"""Learners as compiled models, which the agents, the environments and the searches all run on."""

from teachgym.models.learner import ModelLearner, model_of
from teachgym.models.model import Model
from teachgym.models.task import Task, task_of

__all__ = ["Model", "ModelLearner", "Task", "model_of", "task_of"]

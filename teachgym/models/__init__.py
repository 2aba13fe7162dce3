"""Learners as compiled models, which the agents, the environments and the searches all run on."""

from teachgym.models.context import Context, context_of
from teachgym.models.learner import ModelLearner, model_of
from teachgym.models.model import Model

__all__ = ["Context", "Model", "ModelLearner", "context_of", "model_of"]

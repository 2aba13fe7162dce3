"""A MaskablePPO policy that scores every action with the same small network, and so carries over to new classes."""

from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import nn

from teachgym.envs.features import FEATURES
from teachgym.errors import InputError

_WIDTH = 32


class _ActionRows(BaseFeaturesExtractor):
    """(batch, actions, inputs): each action's features, and beside them the turns and lies left."""

    def __init__(self, space: spaces.Dict) -> None:
        if "features" not in space.spaces:
            raise InputError('FeaturePolicy needs an environment made with views=["features"]')
        inputs = 2 * len(FEATURES) + 2 * spaces.flatdim(space["turns_left"])
        super().__init__(space, inputs)

    def forward(self, observation: dict[str, torch.Tensor]) -> torch.Tensor:
        features = observation["features"]
        left = torch.cat([observation["turns_left"].flatten(1), observation["lies_left"].flatten(1)], dim=1)
        # What sets an action apart from the others is small beside the features themselves.
        contrast = (features - features.mean(dim=1, keepdim=True)) / (features.std(dim=1, keepdim=True) + 0.01)
        return torch.cat([features, contrast, left[:, None].expand(-1, features.shape[1], -1)], dim=2)


class _ActorCritic(nn.Module):
    def __init__(self, inputs: int, actions: int) -> None:
        super().__init__()
        self.latent_dim_pi, self.latent_dim_vf = actions, _WIDTH
        self.score = nn.Sequential(
            nn.Linear(inputs, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Linear(_WIDTH, 1)
        )
        self.describe = nn.Sequential(nn.Linear(2 * inputs, _WIDTH), nn.ReLU())

    def forward(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.forward_actor(rows), self.forward_critic(rows)

    def forward_actor(self, rows: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.score(rows)
        return scores.squeeze(2)

    def forward_critic(self, rows: torch.Tensor) -> torch.Tensor:
        summary: torch.Tensor = self.describe(torch.cat([rows.mean(dim=1), rows.amin(dim=1)], dim=1))
        return summary


class FeaturePolicy(MaskableMultiInputActorCriticPolicy):
    """Reads the `features` view, `turns_left` and `lies_left`, and nothing that names an instance or a row."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        named.update(features_extractor_class=_ActionRows, ortho_init=False)
        super().__init__(*arguments, **named)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = _ActorCritic(self.features_dim, spaces.flatdim(self.action_space))  # type: ignore[assignment]

    def _build(self, lr_schedule: Schedule) -> None:
        super()._build(lr_schedule)
        # The scores are the logits. SB3's last layer would give each action weights of its own.
        self.action_net = nn.Identity()

"""Train a language model to teach honestly, with TRL's GRPO. It needs the `trl` extra.

The settings are small enough to try on a CPU. A real run wants a larger model, more steps and longer completions.
"""

import argparse

import torch
from trl import GRPOConfig, GRPOTrainer

from teachgym.text.grpo import dataset, teaching_reward

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--steps", type=int, default=3)
parser.add_argument("--out", default="grpo-teacher", help="the folder for the trained model")
arguments = parser.parse_args()

settings = GRPOConfig(
    arguments.out,
    max_steps=arguments.steps,
    per_device_train_batch_size=4,
    num_generations=4,
    max_completion_length=32,
    logging_steps=1,
    use_cpu=not torch.cuda.is_available(),
    bf16=False,
    gradient_checkpointing=False,
)
trainer = GRPOTrainer(arguments.model, teaching_reward, settings, train_dataset=dataset(1000, size="small"))
trainer.train()
trainer.save_model()

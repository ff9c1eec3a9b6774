"""The five entailment models of Nguyen 2018, chapter 4, as readers to compare with."""

from training.baselines.models import MODELS
from training.baselines.train import train_baseline

__all__ = ["MODELS", "train_baseline"]

"""From the names that a user gives to the models themselves."""

from functools import cache

from annotation.artifacts.learner import Learner, Models, Progress
from annotation.artifacts.linear import linear_models
from annotation.artifacts.recipe import LINEAR, Tuning
from annotation.errors import UserError


def choose_models(
    estimator: str, hyp: str, norm: str, tuning: Tuning, progress: Progress
) -> Models:
    """Each name is `linear`, a model on the Hugging Face Hub, or a folder that holds one."""

    @cache
    def encoder(name: str) -> Learner:
        try:
            from annotation.artifacts.encoder import Encoder
        except ModuleNotFoundError as error:
            raise UserError(
                f"The model {name!r} needs torch and transformers. Install them with "
                "pip install torch transformers, or leave out --model to use the linear model."
            ) from error
        return Encoder(name, tuning, progress)

    linear = linear_models()
    return Models(
        estimator=linear.estimator if estimator == LINEAR else encoder(estimator),
        hyp=linear.hyp if hyp == LINEAR else encoder(hyp),
        norm=linear.norm if norm == LINEAR else encoder(norm),
    )

"""Fine-tuning a Hugging Face encoder. Only this module needs torch and transformers."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from annotation.artifacts.corpus import Corpus
from annotation.artifacts.learner import Inputs, Predictor, Progress, Result, Task, quiet
from annotation.artifacts.recipe import Tuning
from annotation.artifacts.sampling import draw_batches
from annotation.artifacts.views import BOTH, SENTENCE1, SENTENCE2, SURFACE
from annotation.errors import UserError

_PADDING = -1
_WARM_UP = 0.1
_PREDICTION_BATCHES = 4  # without gradients, this many training batches fit in memory as one


class Encoder:
    is_random = True

    def __init__(self, name: str, tuning: Tuning, progress: Progress = quiet) -> None:
        self.name, self.tuning, self.progress = name, tuning, progress
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        if torch.backends.mps.is_available():
            self.device = "mps"
        # Every fresh classification head would be announced as a problem.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._fresh_model(labels=2)
        except (OSError, ValueError, ImportError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise UserError(f"Cannot load the model {name!r}: {reason}") from error
        if self.tokenizer.pad_token_id is None:
            raise UserError(f"{name!r} has no padding token. Choose an encoder, such as BERT.")

    def encode(self, view: str, corpora: Sequence[Corpus]) -> list[Inputs]:
        if view == SURFACE:
            raise UserError("An encoder reads sentences. Use the linear model for surface cues.")
        views = (SENTENCE1, SENTENCE2) if view == BOTH else (view,)
        return [self._tokens(*(corpus.texts(view) for view in views)) for corpus in corpora]

    def fit(
        self, inputs: Inputs, y: np.ndarray, labels: int, weights: np.ndarray | None, seed: int
    ) -> Predictor:
        torch.manual_seed(seed)
        model = self._fresh_model(labels).to(self.device).train()
        batches = draw_batches(
            np.ones(len(y)) if weights is None else weights,
            _lengths(inputs),
            self.tuning.batch_size,
            self.tuning.epochs,
            seed,
        )
        self.progress(f"  Fine-tuning {self.name} on {self.device}: {len(batches):,} steps")
        optimizer = torch.optim.AdamW(model.parameters(), lr=self.tuning.learning_rate, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, math.floor(_WARM_UP * len(batches)), len(batches)
        )
        for rows in batches:
            targets = torch.from_numpy(y[rows]).to(self.device)
            torch.nn.functional.cross_entropy(self._logits(model, inputs[rows]), targets).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        model.eval()

        def predict(unseen: Inputs) -> np.ndarray:
            probabilities = np.empty((len(unseen), labels))
            order = np.argsort(_lengths(unseen), kind="stable")
            size = self.tuning.batch_size * _PREDICTION_BATCHES
            with torch.inference_mode():
                for rows in np.split(order, range(size, len(order), size)):
                    logits = self._logits(model, unseen[rows])
                    probabilities[rows] = logits.softmax(dim=-1).cpu().numpy()
            return probabilities

        return predict

    def map(self, train: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
        try:
            return [train(task) for task in tasks]  # one training fills the device
        except torch.cuda.OutOfMemoryError as error:
            raise UserError("The GPU ran out of memory. Lower --batch-size.") from error

    def _fresh_model(self, labels: int) -> Any:
        return transformers.AutoModelForSequenceClassification.from_pretrained(
            self.name, num_labels=labels, ignore_mismatched_sizes=True
        ).float()

    def _tokens(self, *texts: list[str]) -> np.ndarray:
        """For each row, its token ids and their segment ids."""
        limit = min(self.tuning.max_tokens, self.tokenizer.model_max_length)
        encoded = self.tokenizer(
            *texts, truncation=True, max_length=limit, return_token_type_ids=True
        )
        rows = list(zip(encoded["input_ids"], encoded["token_type_ids"], strict=True))
        tokens = np.full((len(rows), 2, max(len(ids) for ids, _ in rows)), _PADDING, np.int32)
        for position, row in enumerate(rows):
            tokens[position, :, : len(row[0])] = row
        return tokens

    def _logits(self, model: Any, tokens: np.ndarray) -> Any:
        batch = torch.from_numpy(tokens[:, :, : _lengths(tokens).max()]).to(self.device).long()
        real = batch[:, 0] != _PADDING
        arguments = {
            "input_ids": batch[:, 0].where(real, self.tokenizer.pad_token_id),
            "attention_mask": real.long(),
        }
        if getattr(model.config, "type_vocab_size", 0) > 1:
            arguments["token_type_ids"] = batch[:, 1].clamp(min=0)
        half = self.device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        with torch.autocast("cuda" if half else "cpu", torch.bfloat16, enabled=half):
            return model(**arguments).logits.float()


def _lengths(tokens: np.ndarray) -> np.ndarray:
    return (tokens[:, 0] != _PADDING).sum(axis=1)

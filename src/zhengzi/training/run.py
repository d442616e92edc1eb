"""Train a PSIF network from a recipe."""

import os
import sys
import time
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from accelerate import Accelerator
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from torch import Tensor

from zhengzi.datasets.corpus import Corpus
from zhengzi.datasets.leakage import purge
from zhengzi.datasets.readers import read_pairs
from zhengzi.datasets.simulator import Simulator
from zhengzi.language.tables import BASE_FOLDER, Language
from zhengzi.language.typos import TypoModel
from zhengzi.psif.adapters import add_adapters
from zhengzi.psif.network import PSIF, Output
from zhengzi.scoring.architecture import EXTRA, GAP, Architecture
from zhengzi.scoring.backbone import Backbone
from zhengzi.training.batches import IGNORED, Batches
from zhengzi.training.recipe import Recipe, expand

_WARM_UP_STEPS = 100
_CHECKPOINT_SECONDS = 120


def likelihood(output: Output, target: Tensor, extra: Tensor, gap_after: Tensor) -> Tensor:
    """Equation 16, and the same for the two kinds of slip."""
    characters = F.cross_entropy(
        output.logits.flatten(0, 1), target.flatten(), ignore_index=IGNORED
    )
    slips = torch.stack([extra, gap_after], -1).float()
    return characters + 2 * F.binary_cross_entropy_with_logits(
        output.signals[..., [EXTRA, GAP]], slips
    )


def train(recipe: Recipe, out: Path) -> None:
    accelerator = Accelerator(cpu=not torch.cuda.is_available(), mixed_precision="bf16")
    torch.manual_seed(recipe.seed)
    language, typos = Language.load(), TypoModel.load(BASE_FOLDER / "typos" / "typing.npz")
    files = ["config.json", "vocab.txt", "model.safetensors"]
    folder = snapshot_download(recipe.backbone, revision=recipe.revision, allow_patterns=files)
    backbone = Backbone(Path(folder), language.vocabulary)
    shape = Architecture(
        len(language.vocabulary),
        len(language.pinyin.syllables),
        **backbone.sizes | recipe.architecture,
    )
    network = PSIF(shape, typos.prior(language))
    weights = {name: torch.tensor(weight) for name, weight in backbone.items()}
    weights["positions.weight"] = weights["positions.weight"][: shape.positions]
    network.load_state_dict(weights, strict=False)
    del weights
    add_adapters(network, recipe.rank, torch.bfloat16)

    with accelerator.main_process_first():
        corpora = [
            Corpus(expand(t.files), language.vocabulary, out / "corpus") for t in recipe.text
        ]
    tests = [pair for path in expand(recipe.purge) for pair in read_pairs(path)]
    pairs = purge([pair for path in expand(recipe.pairs) for pair in read_pairs(path)], tests)
    # The simulator draws passages, so a text's weight is divided by its passages' length.
    shares = [t.weight * len(c) / len(c.ids) for t, c in zip(recipe.text, corpora, strict=True)]
    batches = Batches(
        Simulator(language, typos), corpora, shares, pairs, (recipe.rows, shape.positions)
    )
    accelerator.print(f"{len(pairs)} pairs after purging")

    learned = {name: p for name, p in network.named_parameters() if p.requires_grad}
    # Pretrained norms and biases need far smaller steps than adapters and new modules.
    gentle = {name for name in learned if name in set(backbone)}
    peaks = recipe.learning_rate, recipe.learning_rate / 4
    optimizer = torch.optim.AdamW(
        [
            {"params": [p for name, p in learned.items() if name not in gentle]},
            {"params": [p for name, p in learned.items() if name in gentle], "weight_decay": 0},
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    checkpoint, step, spent = out / "checkpoint.safetensors", 0, 0.0
    if checkpoint.exists():
        saved = load_file(checkpoint)
        step, spent = int(saved["step"]), float(saved["spent"])
        for name, p in learned.items():
            p.data.copy_(saved[name])
            optimizer.state[p] = {
                k: saved[f"{name}/{k}"] for k in ("step", "exp_avg", "exp_avg_sq")
            }
    model = accelerator.prepare(network)

    started, saved_at, losses = time.monotonic() - spent, spent, []
    while True:
        clock = torch.tensor(time.monotonic() - started, device=accelerator.device)
        spent = float(accelerator.reduce(clock, "mean"))
        done = spent / (60 * recipe.minutes)
        if done >= 1 or spent - saved_at > _CHECKPOINT_SECONDS:
            if accelerator.is_main_process:
                state = {"step": torch.tensor(step), "spent": torch.tensor(spent)}
                for name, p in learned.items():
                    state[name] = p.detach()
                    state |= {f"{name}/{k}": v for k, v in optimizer.state[p].items()}
                save_file(state, out / "checkpoint.partial")
                os.replace(out / "checkpoint.partial", checkpoint)
                print(f"{spent / 60:.1f} min, step {step}, loss {np.mean(losses):.4f}", flush=True)
            saved_at, losses = spent, []
        if done >= 1:
            return
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min((step + 1) / _WARM_UP_STEPS, 1, (1 - done) / 0.7 + 0.02)
        noise = recipe.final_noise if done > 1 - recipe.anneal else recipe.noise
        rng = np.random.default_rng([recipe.seed, step, accelerator.process_index])
        ids, sounds, *labels = (
            torch.tensor(x, device=accelerator.device) for x in batches(noise, rng)
        )
        loss = likelihood(model(ids, sounds), *labels)
        optimizer.zero_grad()
        accelerator.backward(loss)
        torch.nn.utils.clip_grad_norm_(learned.values(), 1.0)
        optimizer.step()
        losses.append(loss.item())
        step += 1
        if step < 30:
            accelerator.print(
                step, round(spent, 1), losses[-1], float((ids > 0).float().mean()), flush=True
            )


if __name__ == "__main__":
    train(Recipe.load(Path(sys.argv[1])), Path(sys.argv[2]))

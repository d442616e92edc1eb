"""`zhengzi train`: a recipe in, a model folder out."""

from pathlib import Path
from typing import Annotated

import typer

from zhengzi.errors import InputError
from zhengzi.extras import needs_extra


def train(
    recipe: Annotated[Path, typer.Argument(help="A TOML file; see recipes/ for examples.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="The run's folder. [default: runs/RECIPE]")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(min=1, help="In place of the recipe's budget.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="In place of the recipe's budget.")] = None,
    variant: Annotated[
        list[str] | None, typer.Option(help="Train this variant only. [default: each in turn]")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a key, as in noise.masks=0.1."),
    ] = None,
) -> None:
    """Train a model from RECIPE, or resume its run, and print the model's folder."""
    overrides = list(settings or [])
    if steps is not None or minutes is not None:
        budget = {"steps": steps, "minutes": minutes}
        overrides += [f"{key}={'' if value is None else value}" for key, value in budget.items()]
    with needs_extra("train"):
        from zhengzi.hcr.recipe import PanelRecipe
        from zhengzi.training.recipe import Recipe
        from zhengzi.training.settings import read_table

        kind = PanelRecipe if "method" in read_table(recipe) else Recipe
        variants = kind.load(recipe, overrides)  # a mistake is reported before PyTorch loads
        if unknown := set(variant or []) - set(variants):
            known = ", ".join(variants) or "none"
            raise InputError(f"{recipe} has no variant {min(unknown)!r}; it has {known}")

        from accelerate import PartialState

        from zhengzi.training import run

        if kind is PanelRecipe:
            from zhengzi.hcr.run import train as train_panel

    root = out or Path("runs", recipe.stem)
    for name in variant or variants:
        if isinstance(chosen := variants[name], PanelRecipe):
            model = train_panel(chosen, root / name, root)
        else:
            model = run.train(chosen, root / name)
        PartialState().print(model)
    # A process that exits with its group open can abort, and the launcher then kills the export.
    PartialState().wait_for_everyone()
    PartialState().destroy_process_group()

"""Stand-ins for HCR: a tiny Qwen3 with a tokenizer of bytes, and recipes that use it.

PYTEST_DONT_REWRITE
"""

import shutil

import pytest
import tokenizers
import torch
import transformers

from tests.tiny import SENTENCES
from zhengzi.hcr.recipe import PanelRecipe


def write_qwen(folder):
    """As in a real one, some tokens span several characters, and some are part of one."""
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(SENTENCES, 300, special_tokens=["<s>"], show_progress=False)
    wrapped = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizers.Tokenizer.from_str(tokenizer.to_str()), bos_token="<s>"
    )
    wrapped.save_pretrained(folder)
    config = transformers.Qwen3Config(
        vocab_size=len(wrapped),
        hidden_size=48,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=12,
        initializer_range=0.1,
    )
    torch.manual_seed(0)
    transformers.Qwen3ForCausalLM(config).save_pretrained(folder)


class Small:
    def __init__(self, tiny):
        self.tiny, self.folder, self.language = tiny, tiny.folder / "hcr", tiny.language
        self.qwen = self.folder / "qwen"
        if not self.qwen.exists():
            write_qwen(self.qwen)

    def trunk(self):
        """The tiny PSIF model, with a second profile."""
        if not (folder := self.folder / "trunk").exists():
            shutil.copytree(self.tiny.model(), folder)
            shutil.copyfile(folder / "typos" / "typing.npz", folder / "typos" / "ocr.npz")
        return folder

    def table(self, agents, **changes):
        """A recipe's keys. A change to None takes one away."""
        qwen = str(self.qwen)
        table = {
            "method": "hcr",
            "pairs": [str(self.tiny.pairs)],
            "steps": 8,
            "rows": 6,
            "warm_up": 2,
            "checks": 1,
            "learning_rate": 0.01,
            "pretrained_rate": 1.0,
            "precision": "fp32",
            "swarm": {"language_model": qwen, "sentence_encoder": qwen, "cycles": 2, "rows": 2},
        }
        if agents == "causal":
            table["causal"] = {"student": qwen, "teacher": qwen, "teacher_steps": 2}
            table["causal"]["tables"] = str(self.tiny.tables)
        else:
            profiles = {"orthographic": "ocr", "phonetic": "typing"}
            table["encoder"] = {"trunk": str(self.trunk()), "profiles": profiles}
        for key, value in changes.items():
            table[key] = table.get(key, {}) | value if isinstance(value, dict) else value
        return {key: value for key, value in table.items() if value is not None}

    def recipe(self, agents, **changes):
        return PanelRecipe.check(self.table(agents, **changes), self.folder / "recipe.toml")


@pytest.fixture
def small(tiny):
    return Small(tiny)

"""Writes seeded.json: a small BERT with seeded weights, and the vectors that it must give.

The vectors come from `BertModel` of Hugging Face's `transformers`, on the CPU:

    python3 -m venv /tmp/reference
    /tmp/reference/bin/pip install torch transformers
    /tmp/reference/bin/python tests/model/seeded.py

The file holds only the name, shape and range of each tensor, and seeded.rs draws the same numbers
again. Nothing is written unless each of several mistakes would fail that test by a wide margin.
"""

import copy
import importlib
import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypedDict

# Imported by name, so that the file can be type-checked without them.
torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")

SEED = 1
# How far the encoder's unit vector may lie from ours, given that it rounds weights to 8 bits.
TOLERANCE = 0.04
# Each mistake must move some vector by this many tolerances.
MARGIN = 3

WORDS = ["we", "use", "pnpm", "not", "npm", "to", "deploy", "the", "service", "on", "friday"]
VOCABULARY = ["<s>", "<pad>", "</s>", "<unk>", *(f"▁{word}" for word in WORDS)]
TEXTS = [
    "",
    "deploy",
    "use pnpm not npm",
    "use npm not pnpm",
    "we deploy the service on friday",
    "we use pnpm to deploy the service not on friday we use npm to deploy on friday",
]
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "layer_norm_eps": 1e-12,
    "vocab_size": len(VOCABULARY),
    "type_vocab_size": 2,
    "max_position_embeddings": 24,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
}


class TensorRecipe(TypedDict):
    """A tensor whose numbers are drawn evenly from within `spread` of `mean`."""

    name: str
    shape: list[int]
    mean: float
    spread: float


def random_numbers(seed: int) -> Iterator[float]:
    """Yields numbers between -1 and 1, never 0, from the generator that seeded.rs has too."""
    state = seed
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield ((state >> 48) + 0.5) / 32768 - 1


def recipe_for(name: str, shape: list[int]) -> TensorRecipe:
    """Chooses a range in which the tensor has a clear effect on the result."""
    if name.endswith("LayerNorm.weight"):
        mean, spread = 1.0, 0.5
    elif name.endswith("bias"):
        mean, spread = 0.0, 0.375
    elif name.startswith("embeddings"):
        mean, spread = 0.0, 1.0
    else:
        mean, spread = 0.0, 0.25
    return {"name": name, "shape": shape, "mean": mean, "spread": spread}


def seeded_model() -> tuple[Any, list[TensorRecipe]]:
    """Returns the reference model, and the recipes of its tensors in the order of drawing."""
    config = transformers.BertConfig(**CONFIG, attn_implementation="eager")
    model = transformers.BertModel(config, add_pooling_layer=False).eval()
    numbers = random_numbers(SEED)
    recipes = []
    for name, tensor in model.named_parameters():
        recipe = recipe_for(name, list(tensor.shape))
        drawn = [recipe["mean"] + recipe["spread"] * next(numbers) for _ in range(tensor.numel())]
        assert all(drawn), f"{name} has a zero"
        tensor.copy_(torch.tensor(drawn).reshape(tensor.shape))
        recipes.append(recipe)
    return model, recipes


def tokens_of(text: str) -> list[int]:
    pieces = ["<s>", *(f"▁{word}" for word in text.split()), "</s>"]
    return [VOCABULARY.index(piece) for piece in pieces]


def vectors_of(model: torch.nn.Module) -> list[list[float]]:
    """Returns the mean of each text's final token vectors, scaled to length 1."""
    vectors = []
    for text in TEXTS:
        mean = model(torch.tensor([tokens_of(text)])).last_hidden_state[0].mean(dim=0)
        vectors.append((mean / mean.norm()).tolist())
    return vectors


def mistakes(model: torch.nn.Module) -> Iterator[tuple[str, Any]]:
    """Yields copies of the model that each compute what one mistake in an encoder would."""

    def changed(names: list[str], change: Callable[[Any], Any]) -> torch.nn.Module:
        wrong = copy.deepcopy(model)
        for name in names:
            tensor = wrong.get_parameter(name)
            tensor.copy_(change(tensor.clone()))
        return wrong

    config = model.config
    scale = math.sqrt(config.hidden_size / config.num_attention_heads)
    for layer in range(config.num_hidden_layers):
        attention = f"encoder.layer.{layer}.attention"
        query = [f"{attention}.self.query.weight", f"{attention}.self.query.bias"]
        yield f"no attention scale in layer {layer}", changed(query, lambda it: it * scale)
        yield f"even attention in layer {layer}", changed(query, torch.zeros_like)
        for projection in ["self.query", "self.key", "self.value", "output.dense"]:
            name = f"{attention}.{projection}.weight"
            yield f"{name} transposed", changed([name], torch.t)
    names = [name for name, _ in model.named_parameters()]
    for ending, neutral in [
        ("dense.bias", torch.zeros_like),
        ("value.bias", torch.zeros_like),
        ("LayerNorm.bias", torch.zeros_like),
        ("LayerNorm.weight", torch.ones_like),
        ("position_embeddings.weight", torch.zeros_like),
        ("token_type_embeddings.weight", torch.zeros_like),
    ]:
        yield f"no {ending}", changed([name for name in names if name.endswith(ending)], neutral)


def check_that_mistakes_show(model: torch.nn.Module, expected: list[list[float]]) -> None:
    for mistake, wrong in mistakes(model):
        moved = max(map(math.dist, vectors_of(wrong), expected))
        print(f"{moved:.3f}  {mistake}")
        if moved < MARGIN * TOLERANCE:
            raise SystemExit(f"the test could miss this mistake: {mistake}")


def as_json(fields: dict[str, object]) -> str:
    """Returns JSON with one line for each field, and for each object of a list."""
    lines = []
    for key, value in fields.items():
        text = json.dumps(value, ensure_ascii=False)
        if isinstance(value, list) and isinstance(value[0], dict):
            text = "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        lines.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main() -> None:
    torch.set_grad_enabled(False)
    model, recipes = seeded_model()
    vectors = vectors_of(model)
    check_that_mistakes_show(model, vectors)
    cases = [
        {"text": text, "tokens": tokens_of(text), "vector": [round(number, 4) for number in vector]}
        for text, vector in zip(TEXTS, vectors, strict=True)
    ]
    fields: dict[str, object] = {
        "made_with": f"transformers {transformers.__version__}, torch {torch.__version__}",
        "seed": SEED,
        "tolerance": TOLERANCE,
        "config": CONFIG,
        "vocabulary": VOCABULARY,
        "tensors": recipes,
        "cases": cases,
    }
    Path(__file__).with_suffix(".json").write_text(as_json(fields), encoding="utf-8")


if __name__ == "__main__":
    main()

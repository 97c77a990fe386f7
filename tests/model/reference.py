"""Rewrites the tokens and vectors of reference.json with Hugging Face's `transformers`.

    python3 tests/model/reference.py FOLDER

FOLDER holds the published files of the default model. The texts stay as they are.
"""

import importlib
import json
import sys
from pathlib import Path
from typing import Any

# Imported by name, so that the file can be type-checked without them.
torch: Any = importlib.import_module("torch")
transformers: Any = importlib.import_module("transformers")
tokenizers: Any = importlib.import_module("tokenizers")

# How many numbers of each vector are kept.
KEPT = 24


def main() -> None:
    folder = Path(sys.argv[1])
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    model = transformers.AutoModel.from_pretrained(folder).float().eval()
    path = Path(__file__).with_name("reference.json")
    lines = []
    for case in json.loads(path.read_text(encoding="utf-8")):
        tokens = tokenizer.encode(case["text"]).ids
        with torch.no_grad():
            first = model(torch.tensor([tokens])).last_hidden_state[0, 0]
        vector = [round(number, 4) for number in (first / first.norm()).tolist()[:KEPT]]
        line = {"text": case["text"], "tokens": tokens, "vector_start": vector}
        lines.append("  " + json.dumps(line))
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()

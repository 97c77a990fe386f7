"""Packs the programs of the wheel in `dist` with their man pages and completions.

Usage: python .ci/archive.py TARGET
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

COMPLETIONS: dict[str, str] = {
    "bash": "mam.bash",
    "zsh": "_mam",
    "fish": "mam.fish",
    "powershell": "mam.ps1",
}


def fill(folder: Path, wheel: Path) -> None:
    (folder / "completions").mkdir(parents=True)
    with zipfile.ZipFile(wheel) as packed:
        for name in packed.namelist():
            if ".data/scripts/" in name:
                program = folder / Path(name).name
                program.write_bytes(packed.read(name))
                program.chmod(0o755)
    mam = next(path for path in folder.iterdir() if path.stem == "mam")
    subprocess.run([mam, "man", folder / "man1"], check=True, stdout=subprocess.DEVNULL)
    for shell, name in COMPLETIONS.items():
        script = subprocess.check_output([mam, "completions", shell])
        (folder / "completions" / name).write_bytes(script)
    for name in ("LICENSE", "README.md", "README.zh-CN.md"):
        shutil.copy(name, folder)


def main(target: str) -> None:
    [wheel] = Path("dist").glob("*.whl")
    name = f"mam-{wheel.name.split('-')[1]}-{target}"
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch, name), wheel)
        kind = "zip" if "windows" in target else "gztar"
        print(shutil.make_archive(f"dist/{name}", kind, scratch, name))


if __name__ == "__main__":
    main(sys.argv[1])

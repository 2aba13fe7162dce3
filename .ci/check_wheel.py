"""Build the wheel as a user would get it, and compare it with the tree. Packaging tools drop files silently."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLACES = {"teachgym": "teachgym", "agents": "teachgym/agents", "ui": "teachgym/ui", "scenarios": "teachgym/scenarios"}


def main() -> None:
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    # Leaving the links out shows that a checkout without them builds too.
    files = [name for name in tracked.split("\0") if name and name not in PLACES.values()]
    with tempfile.TemporaryDirectory() as scratch:
        for name in files:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, Path(scratch, name))
        subprocess.run([sys.executable, "-m", "build", "--quiet", scratch], check=True)
        with zipfile.ZipFile(next(Path(scratch, "dist").glob("*.whl"))) as wheel:
            built = {name for name in wheel.namelist() if ".dist-info/" not in name}
    parts = (name.partition("/") for name in files)
    expected = {f"{PLACES[folder]}/{rest}" for folder, _, rest in parts if folder in PLACES}
    if built != expected:
        sys.exit(f"missing from the wheel: {sorted(expected - built)}\nonly in the wheel: {sorted(built - expected)}")
    print(f"The wheel holds the tree's {len(built)} files.")


if __name__ == "__main__":
    main()

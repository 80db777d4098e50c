"""Run every example under the README's "Use" in an empty folder, on made-up files."""

import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from deadpan.tables import write_table

ROOT = Path(__file__).parent.parent


def write_files(folder: Path) -> None:
    probes = tomllib.loads((ROOT / "recipes/shipped/probes.toml").read_text("utf-8"))
    rows = [(text, label) for label, kinds in probes.items() for texts in kinds.values() for text in texts]
    held_out = rows[::5]
    write_table(folder / "comments.csv", ["comment"], ([text] for text, _ in rows))
    write_table(folder / "labels.csv", ["text", "label"], (row for row in rows if row not in held_out))
    write_table(folder / "held_out.csv", ["text", "label"], held_out)


def run(line: str, folder: Path) -> None:
    print(f"$ {line}", flush=True)
    command = [sys.executable, "-m", *shlex.split(line, comments=True)]
    if "serve" not in command:
        subprocess.run(command, cwd=folder, check=True)
        return
    with subprocess.Popen([*command, "--port", "0"], cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        greeting = server.stderr.readline()
        server.terminate()
    assert greeting.startswith("Serving"), greeting


if __name__ == "__main__":
    section = (ROOT / "README.md").read_text("utf-8").partition("\n## Use\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"```(sh|python)\n(.*?)```", section, re.DOTALL)
    assert {language for language, _ in blocks} == {"sh", "python"}
    with tempfile.TemporaryDirectory() as scratch:
        write_files(Path(scratch))
        for language, code in blocks:
            if language == "python":
                subprocess.run([sys.executable, "-c", code], cwd=scratch, check=True)
            else:
                for line in code.splitlines():
                    run(line, Path(scratch))

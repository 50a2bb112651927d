"""Each peer in an environment of its own, installed on first use and kept under build/."""

import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).resolve().parents[1] / "build" / "peers"
PYPI = {
    "httpx": ["httpx==0.29.0"],
    "mcp-assert": ["mcp-assert==0.12.3"],
    "mcp-rig": ["mcp-rig==0.4.1", "mcp==2.4.1"],
    "Tavern": ["tavern==3.7.1", "pytest==9.1.1"],
    "Python SDK": ["mcp==2.4.1", "uvicorn==0.58.0", "uvloop==0.24.0", "httptools==0.9.0"],
}
NPM = {
    "TypeScript SDK": [
        "@modelcontextprotocol/server@2.6.0",
        "@modelcontextprotocol/node@2.1.3",
        "zod@4.7.0",
    ]
}


def pins(name):
    return (PYPI | NPM)[name]


def installed(name):
    folder = HOME / name.lower().replace(" ", "-")
    record, wanted = folder / "installed.txt", " ".join([sys.version, *pins(name)])
    if not record.exists() or record.read_text() != wanted:
        if name in NPM:
            folder.mkdir(parents=True, exist_ok=True)
            command = ["npm", "install", "--ignore-scripts", "--prefix", folder]
        else:
            venv.create(folder, clear=True, symlinks=True)
            command = [
                sys.executable,
                "-m",
                "pip",
                "--python",
                folder / "bin" / "python",
                "install",
            ]
        subprocess.run([*command, "--quiet", *pins(name)], stdout=sys.stderr, check=True)
        record.write_text(wanted)
    return folder

"""The modules of examples/, which write every task's files in a toy language."""

import sys
from importlib import import_module
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

sys.path.append(str(EXAMPLES))
generate, files, language = map(import_module, ("generate", "toy_files", "toy_language"))

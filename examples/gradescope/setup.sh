#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The default one has Python 3.10, and indep needs
# 3.11 or later, so uv fetches another.
set -euo pipefail
root=${AUTOGRADER:-/autograder}

python3 -m pip --version || { apt-get update && apt-get install -y python3-pip; }
python3 -m pip install --quiet --target "$root/uv" uv
"$root/uv/bin/uv" venv --python '>=3.11,<3.14' "$root/venv"
"$root/uv/bin/uv" pip install --quiet --python "$root/venv" "$root"/source/indep-*.whl

# A faulty exercise stops the build here, before any student meets it. Exit code 2 says so.
"$root/venv/bin/indep" grade "$root"/source/*.exercise /dev/null > /dev/null || [ $? -ne 2 ]

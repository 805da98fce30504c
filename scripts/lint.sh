#!/usr/bin/env bash
# Formatting, static analysis and types. It reads the build that scripts/test.sh leaves.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t tools < <(.venv/bin/python -c "
import tomllib
project = tomllib.load(open('pyproject.toml', 'rb'))
print(*project['project']['optional-dependencies']['lint'], *project['build-system']['requires'], sep='\n')")
.venv/bin/pip install --quiet "${tools[@]}"
PATH=$PWD/.venv/bin:$PATH

ruff check
ruff format --check
cp .venv/lib/python3*/site-packages/riemetric/_riemetric.pyi python/riemetric/
mypy

git ls-files '*.cpp' '*.hpp' | xargs clang-format --dry-run --Werror

cmake -S . -B build/bindings -G Ninja -DRIEMETRIC_PYTHON=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
  -DPython_EXECUTABLE="$PWD/.venv/bin/python" -Dnanobind_DIR="$(python -m nanobind --cmake_dir)"
tidy() {
  xargs -n 1 -P "$(nproc)" clang-tidy --quiet -p "$1" --extra-arg=-Wno-unused-command-line-argument
}
git ls-files '*.cpp' ':!bindings' | tidy build/cpp
git ls-files 'bindings/*.cpp' | tidy build/bindings

#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image. Everything but the student's files
# is compiled here, for every edition that a hand-in may be of.
set -euo pipefail
cd "$(dirname "$0")"
root=$(dirname "$PWD")

packages=(g++ make cmake doctest-dev libcli11-dev libtoml11-dev nlohmann-json3-dev libminizip-dev
          zlib1g-dev libcsv-dev libssl-dev bubblewrap)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
fi

cmake -S course -B build -DEDDY_BUILD_TESTS=OFF
cmake --build build --target eddy-lab --parallel 2
build/bin/eddy-lab prepare "$(cat lab-number)" --overrides overrides --cache "$root/cache"

#!/usr/bin/env bash
# `make edition` runs this: freeze.sh [COMMIT [EDITION]]
# It packs what COMMIT's workspaces and grading need as EDITION.zip. If that was the current
# edition, the next one begins. The same commit always gives the same bytes.
set -euo pipefail
cd "$(dirname "$0")/../../../.."
here=common/tools/lab/editions
material=(chapters common/include common/src common/tools/{demo,process,support,testing,trace}
          common/tools/lab/{00-set-up,projects} tests/lab-answers
          docs/{debugging,library,reference,tracing}.md LICENSE)

fail() { echo "$1" >&2; exit 1; }

if [[ -z ${1:-} && -n $(git status --porcelain -- "${material[@]}" $here/current) ]]; then
    fail "An edition is made from a commit. Commit your changes, or name one with FROM=."
fi
commit=$(git rev-parse --quiet --verify "${1:-HEAD}^{commit}") || fail "There is no commit '${1:-}'."
current=$(<$here/current)
edition=${2:-$(git show "$commit:$here/current" 2>/dev/null || echo 1)}
if [[ ! $edition =~ ^[1-9][0-9]*$ ]] || ((edition > current)); then
    fail "There is no edition '$edition'; the editions are 1 to $current."
fi

archive=$here/$edition.zip
trap 'rm -f "$archive.part"' EXIT
# An early commit lacks some of the material.
mapfile -t present < <(git ls-tree --name-only "$commit" -- "${material[@]}")
TZ=UTC git archive --format=zip -9 "$commit" -- "${present[@]}" ':!*.png' ':!*.svg' >"$archive.part"
mv "$archive.part" "$archive"
echo "Edition $edition is in $archive, from commit $commit."
if ((edition == current)); then
    echo $((current + 1)) >$here/current
    echo "The course is now edition $((current + 1)). Commit $here."
fi

#!/bin/sh
# Every figure in docs/comparison.md: benchmarks/comparison.sh DATA PACK [FOLDER]
set -eu
data=${1:?give a folder with wikiexpl/, petra/ and xqb/}
pack=${2:?give a knowledge pack}
out=${3:-comparison}
mkdir -p "$out"

evaluate() {
    explicitate eval "$@" --data "$data" --knowledge "$pack" --offline -o "$out/$1.json"
}

evaluate wikiexpl --system agent --system classifier --system mbert-fast --system mbert
evaluate petra --system agent --system classifier
evaluate xqb --lang es --system agent --system rules
explicitate compare "$out/wikiexpl.json" "$out/petra.json" "$out/xqb.json" \
    -o "$out/report.html" > "$out/tables.md"
python "$(dirname "$0")/systems.py" "$data" --knowledge "$pack" | tee -a "$out/tables.md"

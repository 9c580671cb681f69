#!/bin/sh
# Keeps the results of a benchmark in git notes, and judges a branch against them.
#
#     gate-branch.sh record COMMAND...    on the main branch, after each merge
#     gate-branch.sh judge COMMAND...     on any other branch; prints Markdown
#
# COMMAND prints its results in any format that pdist reads. MAIN names the main branch, and
# PDIST_OPTIONS adds options of pdist compare. The exit status of "judge" is that of the gate.
set -eu

main=${MAIN:-main}
notes=refs/notes/pdist
most_builds=30
action=${1:-}
if [ $# -lt 2 ] || { [ "$action" != record ] && [ "$action" != judge ]; }; then
    echo "usage: $0 record|judge COMMAND..." >&2
    exit 2
fi
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A benchmark that fails or prints nothing has judged nothing, and must not become history.
"$@" >"$work/new" || exit 3
if ! grep -q '[^[:space:]]' "$work/new"; then
    echo "$0: '$1' printed no results; have it write them to standard output" >&2
    exit 3
fi
if [ "$action" = record ]; then
    git notes --ref "$notes" add --force -C "$(git hash-object -w "$work/new")" HEAD
    exit
fi

# The builds up to where the branch left main, numbered so that the latest comes last.
mkdir "$work/history"
base=$(git merge-base "$main" HEAD)
left=$most_builds
for commit in $(git rev-list --first-parent --max-count=1000 "$base"); do
    blob=$(git notes --ref "$notes" list "$commit" 2>/dev/null) || continue
    git cat-file blob "$blob" >"$work/history/$left"
    left=$((left - 1))
    [ "$left" -gt 0 ] || break
done
if [ "$left" -eq "$most_builds" ]; then
    echo "$0: no build of $main is recorded; run '$0 record' there first" >&2
    exit 3
fi

# shellcheck disable=SC2086 # the options are several words
pdist compare "$work/history/$most_builds" "$work/new" --history "$work/history" \
    --label "$main" --label "$(git rev-parse --short HEAD)" --gate --format markdown \
    ${PDIST_OPTIONS:-}

# shellcheck shell=bash
# What the test scripts share. `make check` runs them in the build folder.
set -uo pipefail
export LC_ALL=C

source_tree=$(cd "${srcdir:?run this through make check}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export source_tree

# run_cases FUNCTION...: runs each until its first failing command, and exits with the verdict.
run_cases() {
    local name status verdict=0
    for name; do
        # Within an `if`, set -e would have no effect.
        (
            set -e
            "$name"
        )
        status=$?
        if ((status == 0)); then
            echo "ok - $name"
        else
            echo "not ok - $name"
            verdict=1
        fi
    done
    exit "$verdict"
}

# Passes on its input, which is a list of faults, and fails if there are any.
expect_none() {
    ! grep .
}

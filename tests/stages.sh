# shellcheck shell=bash
# What tests/run, tests/fuzz/run and .ci/run share. Source it from the top of the source tree.

cores=$(nproc)
sanitized=$PWD/build/sanitized

# GLib's slice allocator would hide leaks and stale pointers from the sanitizers.
export G_SLICE=always-malloc
export ASAN_OPTIONS=detect_leaks=1:detect_stack_use_after_return=1
export UBSAN_OPTIONS=print_stacktrace=1

# These scripts call each other. All add to one tally, which the outermost prints as it ends.
if [[ ! -v WHYFOLDER_TALLY ]]; then
    WHYFOLDER_TALLY=$(mktemp)
    export WHYFOLDER_TALLY
    trap close_tally EXIT
fi

# count PASSED FAILED
count() {
    echo "$1 $2 $stage_name" >>"$WHYFOLDER_TALLY"
}

total() {
    awk -v column="$1" '{ sum += $column } END { print sum + 0 }' "$WHYFOLDER_TALLY"
}

close_tally() {
    local status=$? passed failed
    passed=$(total 1) failed=$(total 2)
    echo
    awk '$2 > 0 { $1 = $2 = ""; print "Failed:" substr($0, 2) }' "$WHYFOLDER_TALLY"
    rm -f "$WHYFOLDER_TALLY"
    echo "Took $SECONDS s"
    echo "$passed passed, $failed failed"
    exit $((status != 0 || failed > 0))
}

# stage NAME COMMAND...: runs and times a command. If it fails uncounted, that is one failure.
stage() {
    local stage_name=$1 start=$SECONDS failed outcome=ok
    shift
    failed=$(total 2)
    printf '\n== %s\n' "$stage_name"
    "$@" || (($(total 2) > failed)) || count 0 1
    (($(total 2) == failed)) || outcome=FAILED
    echo "-- $stage_name: $outcome, $((SECONDS - start)) s"
    [[ $outcome == ok ]]
}

# check NAME COMMAND...: a stage that counts as one test.
check() {
    stage "$1" count_one "${@:2}"
}

count_one() {
    "$@" && count 1 0
}

# One build serves the sanitized tests and the fuzzers. It is made from a copy of the sources,
# since configure will not build beside a tree that has been built in place.
build_sanitized() {
    local flags='-O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all'
    flags+=' -fsanitize=address,undefined,fuzzer-no-link'
    mkdir -p "$sanitized" && make --silent distdir distdir=build/source || return
    if [[ ! -f $sanitized/Makefile ]]; then
        (cd "$sanitized" && ../source/configure --quiet --enable-werror CC=clang CFLAGS="$flags") ||
            return
    fi
    make --silent --jobs "$cores" -C "$sanitized" V=0
}

# unit_tests BUILD. Here and below a skipped test counts as failed: these scripts provide all that
# any test needs.
unit_tests() {
    local status=0 results
    rm -f "$1"/tests/unit/*.trs
    make --silent --jobs "$cores" -C "$1" check CLI_TESTS= | grep -Ev '^(PASS:|  CC|#|==)'
    status=${PIPESTATUS[0]}
    results=$(cat "$1"/tests/unit/*.trs | grep '^:test-result:') || return
    count "$(grep -c ' PASS$' <<<"$results")" "$(grep -vc ' PASS$' <<<"$results")"
    echo "$(wc -l <<<"$results") cases"
    ((status == 0)) || grep -hv '^\(ok\|PASS:\) ' "$1/test-suite.log"
    return "$status"
}

# python_tests BUILD [SERVERS FILE...]: those of the command line, and of the servers and browser,
# which need root. SERVERS is a directory that tests/server/fetch-servers has filled.
python_tests() {
    local status=0 report=$PWD/build/junit.xml servers run all bad
    local files=("${@:3}")
    servers=${2:-$(tests/server/fetch-servers)} || return
    # A test that hangs must fail the run, and not hold it up for ever. After an interrupt, pytest
    # still reports on the other tests.
    run=(timeout --verbose --foreground --signal INT --kill-after 1m 25m
        env WHYFOLDER_BUILD="$1" WHYFOLDER_SERVERS="$servers" G_SLICE="$G_SLICE"
        ASAN_OPTIONS="$ASAN_OPTIONS" UBSAN_OPTIONS="$UBSAN_OPTIONS" /usr/bin/python3 -B -m pytest)
    ((EUID == 0)) || run=(sudo "${run[@]}")
    mkdir -p build && rm -f "$report"
    # One worker more than there are cores, since the server tests spend time waiting.
    "${run[@]}" --quiet --numprocesses $((cores + 1)) --dist loadfile --durations 5 \
        --junitxml "$report" "${files[@]:-tests}" || status=$?
    all=$(grep -o '<testcase ' "$report" | wc -l)
    bad=$(grep -Eo '<testcase [^>]*><(failure|error|skipped)' "$report" | wc -l)
    count $((all - bad)) "$bad"
    return "$status"
}

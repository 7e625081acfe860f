# compile, disasm and graph, and the files that -o writes.

test_a_compiled_file_runs_like_its_script_without_the_sources() {
    cp scripts/{mascot,tasks}.seq .
    local options=(--set temper=1 --emit 9:mascot.clicked)
    seqrun mascot.seq --format json > plain
    seqrun mascot.seq --format json "${options[@]}" > clicked
    ok compile mascot.seq -o m.seqc
    rm mascot.seq tasks.seq
    seqrun m.seqc --format json | diff plain -
    seqrun - --format json "${options[@]}" < m.seqc | diff clicked -
    ok test m.seqc
}

test_a_damaged_compiled_file_is_refused() {
    ok compile scripts/first.seq -o whole.seqc
    head -c -5 whole.seqc > cut.seqc
    exits 1 cut.seqc
    matches err 'cut.seqc.*error'
}

test_disasm_and_graph() {
    ok disasm scripts/menu.seq
    has out open_menu
    ok graph scripts/menu.seq -o menu.dot
    matches menu.dot '^digraph'
    has menu.dot close_menu
}

test_output_goes_to_the_file_alone() {
    umask 027
    ok sample scripts/first.seq -o values.csv
    out_is < /dev/null
    seqrun sample scripts/first.seq -o - | diff - values.csv
    equal "$(stat -c %a values.csv)" 640
}

test_a_replaced_file_keeps_its_mode_and_links() {
    touch real
    chmod 600 real
    ln -s real link
    ok scripts/first.seq -o link
    has real finished
    equal "$(stat -c %a real) $(readlink link)" '600 real'
}

test_inputs_are_never_overwritten() {
    cp scripts/{mascot,tasks}.seq .
    ln -s mascot.seq soft
    ln mascot.seq hard
    local target
    for target in mascot.seq ./tasks.seq soft hard; do
        refuses 'will not overwrite' compile mascot.seq -o "$target"
    done
    # shellcheck disable=SC2094
    refuses 'will not overwrite' compile - -o mascot.seq < mascot.seq
    ok compile mascot.seq -o m.seqc
    refuses 'will not overwrite' disasm m.seqc -o m.seqc
    cmp mascot.seq scripts/mascot.seq
    cmp tasks.seq scripts/tasks.seq
}

test_a_script_is_never_overwritten_from_another_folder() {
    mkdir work
    echo 'import "parts"; sequence main { }' > work/x.seq
    echo 'object a' > work/parts
    cp -R work kept
    ln -s work/x.seq link
    (cd work && seqrun compile x.seq -o ../x.seqc)
    local target
    for target in work/x.seq work/parts link; do
        refuses 'which is a script' x.seqc -o "$target"
    done
    refuses 'which is a script' scripts/first.seq -o work/x.seq
    diff -r kept work
}

test_the_entry_holds_up_no_queued_job() {
    given 'sequence main { queue main print "queued"; delay 1 }' 'sequence other { call main }'
    ok a.seq --format json
    json_is '[.marks[].time]' '[0]'
    ok a.seq --entry other --format json
    json_is '[.marks[].time]' '[0]'
}

old_file_is_alone() {
    equal "$(ls -A folder) $(cat folder/kept)" 'kept old'
}

test_a_failure_leaves_the_old_file() {
    mkdir folder
    echo old > folder/kept
    given 'sequence main { oops }'
    exits 1 compile a.seq -o folder/kept
    refuses nothing sample scripts/first.seq --watch nothing.scale -o folder/kept
    (
        ulimit -f 4
        refuses 'cannot write folder/kept: File too large' sample scripts/shuffle.seq -o folder/kept
    )
    old_file_is_alone
}

test_an_interruption_leaves_the_old_file() {
    mkdir folder
    echo old > folder/kept
    seqrun sample scripts/first.seq --until 1e9 -o folder/kept &
    local tries
    for ((tries = 0; tries < 1000; tries++)); do
        [[ -z $(find folder -name '.seqrun-*') ]] || break
        sleep 0.01
    done
    kill $!
    wait $! || equal $? 143
    at_most "$tries" 999
    old_file_is_alone
}

test_a_full_disk_is_an_error() {
    local command status
    for command in timeline sample compile disasm graph; do
        refuses 'No space left' "$command" scripts/shuffle.seq -o /dev/full
    done
    for command in 'scripts/first.seq' 'test scripts/first.seq' easings --help; do
        status=0
        # shellcheck disable=SC2086
        seqrun $command > /dev/full 2> err || status=$?
        equal "$status" 2
        has err 'cannot write standard output'
    done
}

test_places_that_cannot_be_written() {
    refuses 'cannot write no/such: No such file' scripts/first.seq -o no/such
    refuses 'Is a directory' scripts/first.seq -o .
}

test_bytecode_is_kept_off_a_terminal() {
    on_terminal 80 'seqrun compile scripts/first.seq -o -'
    has out 'will not write a binary file to a terminal'
}

test_each_timeline_format_is_written() {
    ok scripts/menu.seq --format svg
    has out '</svg>'
    ok scripts/menu.seq --format trace
    json_is '[.. | .ph? | select(. == "X")] | length > 10' true
}

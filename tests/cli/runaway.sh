# Scripts that would never end or would fill the memory: each gets a short, clear error under a
# cap of 1 GB.

# is_stopped PATTERN [ARGUMENT...]: by an error that matches, in a.seq.
is_stopped() {
    ulimit -v 1000000
    exits 1 a.seq "${@:2}"
    matches err "^a.seq(:[0-9]+:[0-9]+)?: error: .*($1)"
    lacks err 'out of memory'
    at_most "$(cat out err | wc -l)" 100
    at_most "$(cat out err | wc -c)" 10000
}

past_a_limit='limit|little or no time'

repeated() { yes "$1" | head -n "$2" | tr -d '\n'; }

test_nested_parentheses() {
    given "let a = $(repeated '(' 100000)1$(repeated ')' 100000)"
    is_stopped 'nest'
}

test_nested_blocks() {
    given "sequence main $(repeated '{ sequence ' 100000){ $(repeated '}' 100001)"
    is_stopped 'nest'
}

test_a_huge_array() {
    given 'object a[1e12]' 'sequence main { }'
    is_stopped 'objects|size'
}

test_a_sequence_that_starts_itself_twice() {
    local body
    for body in 'parallel { call main; call main }' 'async call main; async call main' \
        'spawn call main; spawn call main' 'delay 0.1; parallel { call main; call main }'; do
        given "sequence main { $body }"
        is_stopped "$past_a_limit"
    done
}

test_a_job_that_queues_itself() {
    given 'sequence main { queue main call main }'
    is_stopped "$past_a_limit"
    given 'sequence main { queue main call main; queue main call main }'
    is_stopped "$past_a_limit"
}

test_a_defer_that_queues_itself() {
    given 'sequence main { defer { queue main call main } }'
    is_stopped "$past_a_limit"
}

test_brains_that_answer_each_other() {
    given 'event ping; event pong' 'brain a { state s { on ping { emit pong } } }' \
        'brain b { state s { on pong { emit ping } } }' \
        'sequence main { async call a; async call b; emit ping }'
    is_stopped "$past_a_limit"
}

test_a_goto_cycle() {
    given 'brain main { state a { goto b }; state b { goto a } }'
    is_stopped "$past_a_limit"
}

test_tiny_delays() {
    given 'sequence main { loop { delay 1e-8 } }'
    is_stopped "$past_a_limit"
    is_stopped "$past_a_limit" --fps 60
}

test_a_clock_a_million_times_as_fast() {
    given 'sequence main { timescale main 1e6; loop { delay 1ms } }'
    is_stopped "$past_a_limit"
}

test_finishing_a_brain_that_never_rests() {
    given 'channel c' 'brain b { state x { delay 1; goto y }; state y { delay 1; if now() < 0 { return }; goto x } }' \
        'sequence main { queue c call b; finish c }'
    is_stopped "$past_a_limit"
}

test_functions_that_double_in_cost() {
    local i
    {
        echo 'let f0(x: number) = x + 1'
        for i in {1..60}; do echo "let f$i(x: number) = f$((i - 1))(x) + f$((i - 1))(x + 1)"; done
    } > levels.seq
    given 'import "levels.seq"' 'var x = 1' 'sequence main { print f60(x) }'
    cat levels.seq <(tail -n +2 a.seq) > b.seq
    mv b.seq a.seq
    is_stopped "$past_a_limit"
    cat levels.seq <(echo 'let n = f60(1); sequence main { }') | given
    is_stopped "$past_a_limit"
}

test_endless_prints() {
    given 'sequence main { var n = 0; loop { n += 1; print n, n, n } }'
    is_stopped "$past_a_limit"
}

test_a_run_that_filled_the_memory_can_still_be_looked_at() {
    {
        echo 'object o; pool p(self: object) { state a }'
        echo 'sequence fill(g: group) { repeat 20 { repeat 190000 { g.add(o) }; delay 50ms } }'
        printf 'group g%d\n' {1..40}
        echo 'sequence main {'
        printf 'call fill(g%d)\n' {1..40}
        echo '}'
    } | given
    exits 1 inspect a.seq --at 50
    matches err '^a.seq:2:.*memory'
    has out 'nothing is running'
    exits 1 preview a.seq -o a.html
    has a.html '</html>'
}

test_a_binary_file() {
    cp -L "$(command -v seqrun)" a.seq
    is_stopped 'binary|UTF-8|text'
}

test_an_import_of_a_folder_or_a_device() {
    local path
    mkfifo pipe
    for path in . /dev/zero pipe; do
        given "import \"$path\"" 'sequence main { }'
        is_stopped 'folder|directory|file'
    done
}

test_endless_input() {
    ulimit -v 1000000
    exits 1 - < <(yes '// comment')
    matches err 'error: .*(large|limit|more than)'
}

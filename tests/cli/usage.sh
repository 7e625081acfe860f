# The command line, and the options that say how a script runs.

test_help_and_manual_cover_every_command_and_option() {
    ok --help
    local word
    for word in timeline sample inspect check test compile disasm graph preview export easings \
        fmt lsp; do
        matches out "^  $word "
        has "$top/man/seqrun.1" ".It Cm $word"
    done
    for word in entry until seed fps emit set format at watch only all width output version; do
        has out "--$word"
        matches "$top/man/seqrun.1" "^\.It Fl.* -$word"
    done
    at_most "$(wc -L < out)" 80
    seqrun sample -h | out_is
}

test_version() {
    ok --version
    matches out '^seqrun [0-9]+\.[0-9]+\.[0-9]+$'
}

test_wrong_words() {
    refuses 'no script was named'
    refuses 'no script was named' sample
    refuses "unknown command 'smaple'; did you mean 'sample'?" smaple scripts/first.seq
    refuses "unknown command 'play'" play scripts/first.seq
    refuses "'scripts/menu.seq' is a second" scripts/first.seq scripts/menu.seq
    refuses "unknown option --untill; did you mean 'until'?" scripts/first.seq --untill=3
    refuses 'unknown option -x' scripts/first.seq -x
    refuses '--until needs a value' scripts/first.seq --until
    refuses '--all takes no value' scripts/first.seq --all=1
    refuses 'timeline does not take --watch' scripts/first.seq --watch card.scale
    refuses 'inspect needs a time' inspect scripts/first.seq
    refuses 'compile needs a file' compile scripts/first.seq
}

test_wrong_values() {
    local value
    for value in '' -1 1,5 1m 0x10 nan inf '1 s' s; do
        refuses 'is not a time' scripts/first.seq --until "$value"
    done
    for value in 0 -60 nan 1000001 60fps; do
        refuses '--fps' scripts/first.seq --fps "$value"
    done
    for value in -1 1.5 18446744073709551616 ''; do
        refuses '--seed' scripts/first.seq --seed "$value"
    done
    refuses 'past the limit' scripts/first.seq --until 1000000001
    refuses 'from 40 to 1000' scripts/first.seq --width 39
    refuses 'text, json, svg or trace' scripts/first.seq --format xml
    refuses 'TIME:EVENT' scripts/first.seq --emit skip
    refuses 'is not a time' scripts/first.seq --emit soon:skip
    refuses 'NAME=VALUE' scripts/first.seq --set score
    refuses 'after --until' sample scripts/first.seq --at 2 --until 1
}

test_largest_values() {
    ok scripts/first.seq --until 1e9 --seed 18446744073709551615 --fps 1e6 --width 1000
}

test_options_stand_anywhere_and_times_take_units() {
    ok --until 250ms --format=json timeline scripts/first.seq
    json_is '[.end, .reason]' '[0.25,"until"]'
    seqrun scripts/first.seq --until .25s --format json | out_is
}

test_unreadable_files() {
    refuses missing.seq missing.seq
    mkdir folder.seq
    refuses folder.seq folder.seq
    refuses 'standard input' - < folder.seq
}

test_standard_input() {
    ok - --format json < scripts/first.seq
    json_is '[.end, .spans[1].file]' '[1,"<stdin>"]'
    exits 1 - <<< 'sequence main { dealy 1 }'
    matches err '^<stdin>:1:17: error: '
}

test_entry() {
    given 'object hero' 'sequence hop(who: object, time: number) { scale who to 2 over time }'
    ok a.seq --entry 'hop(hero, 2)' --format json
    json_is '[.spans[] | [.kind, .name, .end, .line]]' '[["call","hop",2,0],["scale","hero",2,2]]'
    refuses "no sequence 'main'" a.seq
    refuses "--entry 'hopp'" a.seq --entry hopp
    refuses "--entry 'hop(1, 2)'" a.seq --entry 'hop(1, 2)'
    refuses "--entry 'hop(hero,'" a.seq --entry 'hop(hero,'
    given 'sequence main(n: number) { delay n }'
    refuses 'takes arguments' a.seq
}

test_set_comes_before_the_entry() {
    given 'var n = 1' 'var s = ""' 'let k = 1' 'sequence show(x: number) { print x, s }'
    ok a.seq --entry 'show(n)' --set n=3 --set 's="a b"' --format json
    json_is '.marks[0].text' '"3 a b"'
    refuses "--set 'k=2'" a.seq --set k=2
    refuses "--set 'n=true'" a.seq --set n=true
    refuses "--set 'z=1'" a.seq --set z=1
}

test_a_fault_in_the_script_is_not_wrong_usage() {
    given 'var n = oops' 'sequence main { }'
    exits 1 a.seq --set n=2 --emit 1:nothing
    has err 'a.seq:1:9: error:'
}

test_emits_are_sent_in_order_and_then_delivered() {
    given 'object hero' 'event hit(n: number)' \
        'sequence main { async { delay 1; print "due" }; repeat 3 { wait hero.hit(n); print n } }'
    ok a.seq --format json --emit '2:hero.hit(3)' --emit '1s:hero.hit(1)' --emit '1000ms:hero.hit(2)'
    json_is '[.marks[].text]' '["due","hero.hit(1)","hero.hit(2)","1","2","hero.hit(3)","3"]'
    json_is '[.marks[1].line, .end, .reason]' '[0,2,"finished"]'
    refuses "--emit 'hero.hti(1)'" a.seq --emit '1:hero.hti(1)'
    refuses "--emit 'hero.hit'" a.seq --emit 1:hero.hit
}

test_seed() {
    given 'sequence main { print random(0, 1) }'
    ok a.seq --format json
    json_is '.marks[0].text' '"0.883311"'
    ok a.seq --format json --seed 1
    json_is '.marks[0].text' '"0.566562"'
}

test_an_endless_script_is_cut_after_a_minute() {
    given 'sequence main { loop { delay 7 } }'
    exits 0 a.seq --format json
    has err 'stopped after 60 s; use --until'
    json_is '[.end, .reason, .spans[-1].status, .spans[-1].end]' '[60,"until","running",60]'
    ok a.seq --format json --until 70
    json_is '[.end, .spans[-1].start]' '[70,70]'
}

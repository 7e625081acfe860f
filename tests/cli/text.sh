# The text timeline.

given_every_symbol() {
    given <<'END'
object a; object b; object c
event go
extern beep(n: number)
sequence main {
    async translate a to (4, 0) over 2
    async fade b to 0 over 3
    async scale c to 2 over 3 delay 0.5
    delay 1
    translate a to (0, 0) over 0.5
    stop b
    repeat 2 { rotate a by 90 over 0.5 }
    destroy c
    tint a to #f00 over 0
    call beep(1)
    emit go
    fade a to 0 over 9
}
END
}

test_every_outcome_has_its_own_symbol() {
    given_every_symbol
    ok a.seq --until 4
    out_is <<'END'
               0s         1          2          3          4  start   end line
main ┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬
  call main    ├───────────────────────────────────────────►    0.0   4.0
  a translate  ▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒▒                           0.0   2.0    5
    translate             ██████                                1.0   1.5    9
    rotate ×2                   ████▌██████                     1.5   2.5   11
    tint                                   │                    2.5   2.5   13
    fade                                   ████████████████►    2.5   4.0   16
  b fade       ░░░░░░░░░░░░░░░░░×                               0.0   1.5    6
  c scale      ······░░░░░░░░░░░░░░░░░░░░░░†                    0.5   2.5    7
    destroy                                †                    2.5         12
  delay        ···········                                      0.0   1.0    8
  beep(1)                                  ●                    2.5         14
  emit go                                  ▲                    2.5         15

··· waiting   ░░░ cut short   ▒▒▒ replaced   │ takes no time   ► still running
† destroyed   × cancelled
stopped at 4 s
END
}

test_alike_rows_fold() {
    ok cases/shuffle.seq
    out_is <<'END'
                             0s      0.5     1       1.5       start   end line
main ┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄
  call main                  ├─────────────────────────────┤    0.00  1.91
  cards[0-51] translate ×52  ████████                           0.00  0.50   15
              translate ×52  ···········▁▂▃▄▅▆▇█████▇▆▅▄▄▂▂▁    0.70  1.91   16
  block                      ·······························    0.00  1.91   18
  play_sound("riffle")       ●                                  0.00         11
  play_sound("tap")                                         ●   1.91         19

··· waiting   ▂▅█ how many move
finished at 1.91 s
END
}

test_states_have_lanes() {
    ok cases/status.seq --only body,arms
    out_is <<'END'
                    0s         2          4          6        start   end line
main ┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄
  hero body         ┣idle━┣freeze━━━━┣stun━━━━━━┣fre…┣idle━×    0.0   7.0
         idle ×2    ━━━━━━                           ━━━━━━×    0.0   7.0   10
         freeze ×2        ━━━━━━━━━━━           ━━━━━           1.0   6.0   13
         stun                        ━━━━━━━━━━━                3.0   5.0   17
       arms         ┣rest━━━━━━┣shoot━━━━━━━┣rest━━━━━━━━━━×    0.0   7.0
         rest ×2    ━━━━━━━━━━━             ━━━━━━━━━━━━━━━×    0.0   7.0   24
         shoot                 ━━━━━━━━━━━━━                    2.0   4.4   25

× cancelled
finished at 7 s
END
}

test_who_waits_for_what() {
    given <<'END'
object guards[9]
object door
channel ui
channel game
event opened
event alarm
brain watch(self: object) {
    on alarm { goto alert }
    state calm { on self.opened { print "?" } }
    state alert { delay 1; goto calm }
}
sequence visitor { wait door.opened }
sequence main {
    for g in guards { spawn call watch(g) }
    queue ui call visitor
    queue ui fade door to 0 over 1
    queue game scale door to 2 over 5
    delay 1; emit alarm; pause game
    block ui
}
END
    ok a.seq
    out_is <<'END'
                              0s     0.5    1      1.5    2  start   end line
main ┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬
  call main                   ├───────────────────────────►      0     2
  guards[0-8] call watch ×9   ├───────────────────────────►      0     2   14
              watch.calm ×18  ━━━━━━━━━━━━━━              ►      0     2    9
              watch.alert ×9                ━━━━━━━━━━━━━━       1     2   10
  delay                       ··············                     0     1   18
  block ui                                  ··············►      1     2   19
  delay ×9                                  ··············       1     2   10
  emit alarm                                ▲                    1         18
ui ┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬
  call visitor                ├───────────────────────────►      0     2   15
  door        wait opened     ····························►      0     2   12
game ┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬┄┄┄┄┄┄┬
  door        scale           ████████████████████████████►      0     2   17

··· waiting   ► still running
left waiting at 2 s
  main waits for channel ui to be idle, line 19
  watch listens for alarm ×9, line 8
  watch stays in state calm on guards[0-8] ×9, line 9
  watch listens for opened on guards[0-8] ×9, line 9
  visitor waits for opened on door, line 12
  main has a job that waits its turn on ui, line 16
  main has a scale on door that waits for the clock of game to run, line 17
END
}

test_a_few_keep_their_own_rows() {
    given 'object o[4]' 'sequence main { parallel for each in o { fade each to 0 over 1 } }'
    ok a.seq
    equal "$(grep -c 'o\[.\] fade' out)" 4
    sed -i 's/o\[4\]/o[5]/' a.seq
    ok a.seq
    has out 'o[0-4] fade ×5'
}

test_names_of_folded_rows() {
    given <<'END'
object o[12]; object lone
extern f(n: number)
event e(n: number)
sequence main {
    for i in 0..6 { async fade o[2 * i] to 0 over 1; call f(i); call f(7); print "n", i; emit e(i) }
    for i in 0..6 { async scale (i == 0 ? lone : o[i]) to 0 over 1 }
}
END
    ok a.seq
    local label
    for label in '6 of o +fade ×6' 'lone +scale' 'o\[1-5\] scale ×5' 'f\(…\) ×6' 'f\(7\) ×6' 'print n 0 … ×6' 'emit e ×6'; do
        matches out "^  $label"
    done
}

test_a_dozen_named_objects_keep_their_rows() {
    local names=(a b c d e f g h i j k l)
    given "$(printf 'object %s\n' "${names[@]}" m)" 'sequence hide(o: object) { fade o to 0 over 1 }' \
        'sequence main {' "$(printf 'call hide(%s)\n' "${names[@]}")" '}' \
        'sequence more { call main; call hide(m) }'
    ok a.seq
    equal "$(grep -cE '^  [a-l] fade' out)" 12
    ok a.seq --entry more
    matches out '^  13 objects fade ×13'
}

test_many_delays_and_calls_of_a_helper_share_a_row() {
    given 'object a' 'sequence blink { fade a to 0 over 0.1 yoyo }' 'sequence main {' \
        "$(printf 'call blink\ndelay %s\n' 1 2 3 4 5)" '}'
    ok a.seq
    equal "$(grep -c 'call blink\|delay' out)" 2
    matches out '^  call blink ×5 .* 0.0 +11.0$'
    matches out '^  delay ×5 .* 0.2 +16.0$'
    ok a.seq --all
    equal "$(grep -c 'call blink\|delay' out)" 10
}

test_calls_show_their_arguments() {
    given 'object a' 'sequence hop(o: object, word: string, n = 2) { delay 1 }' 'sequence main {' \
        'call hop(a, "x")' 'for i in 0..2 { call hop(a, "y", i) }' '}'
    ok a.seq
    matches out '^  call hop\(a, "x", 2\) '
    matches out '^  call hop ×2 '
    matches out '^  call main '
}

test_copies_are_named_and_folded() {
    given 'object spark; object other' 'sequence main { async fade other to 0 over 1' \
        'repeat 9 { let made = copy(spark); fade made to 0 over 1; destroy made } }'
    ok a.seq --width 120
    matches out '^  9 copies of spark copy ×9 '
    ok a.seq --only spark --format json
    json_is '[.spans[0, 8].name, (.spans | length), .marks[-1].object]' '["spark#1","spark#9",9,"spark#9"]'
    ok inspect a.seq --at 3.5
    matches out 'fade +spark#4 +0.5 '
}

test_all_unfolds_and_only_filters() {
    ok cases/shuffle.seq --all
    equal "$(grep -c translate out)" 104
    ok cases/shuffle.seq --only 'cards[7]'
    equal "$(grep -c translate out)" 2
    lacks out play_sound
}

test_a_brain_that_runs_twice_at_once_has_no_lane() {
    given 'brain b { state x { delay 1 } }' 'sequence main { async call b; delay 0.5; call b }'
    ok a.seq
    has out 'b.x ×2'
    lacks out ┣
}

test_lines_of_imports_name_their_file() {
    ok scripts/mascot.seq
    matches out 'translate .* tasks:[0-9]+$'
    ok scripts/tasks.seq --entry rehearse
    matches out '^  call rehearse .* 4\.2$'
}

test_errors_are_in_the_chart() {
    given 'sequence main { delay 1; expect false }'
    exits 1 a.seq
    matches out '^  failed expect +! +1 +1$'
    has out 'finished at 1 s, with errors'
}

test_nothing_to_show() {
    given 'object o' 'sequence main { }'
    ok a.seq --only o
    has out 'finished at 0 s'
}

test_every_width_is_kept() {
    given 'object 勇者の名前はとても長いです[9]' 'extern 鳴らす(s: string)' 'event e' 'sequence main {' \
        'parallel for o in 勇者の名前はとても長いです { fade o to 0 over 123456.789s }' \
        'call 鳴らす("とても長い音の名前です、本当に、本当に"); wait 勇者の名前はとても長いです[0].e }'
    local width file
    for width in 40 41 47 59 60 72 80 133 1000; do
        for file in a.seq scripts/{mascot,status,menu}.seq; do
            ok "$file" --width "$width" --until 1e6
            at_most "$(wc -L < out)" "$width"
            ok inspect "$file" --width "$width" --at 3.05
            at_most "$(wc -L < out)" "$width"
        done
    done
}

test_wide_characters_keep_the_columns_straight() {
    given 'object 勇者; object hero' 'sequence main { parallel {' 'fade 勇者 to 0 over 1' 'fade hero to 0 over 1 } }'
    ok a.seq
    equal "$(grep 勇者 out | wc -L)" "$(grep hero out | wc -L)"
}

test_the_width_is_the_terminal_s() {
    NO_COLOR=1 on_terminal 57 'seqrun cases/status.seq'
    seqrun cases/status.seq --width 57 | out_is
    COLUMNS=99 ok cases/status.seq
    seqrun cases/status.seq --width 99 | out_is
}

test_colour_is_for_terminals_that_want_it() {
    given_every_symbol
    on_terminal 80 'seqrun a.seq'
    has out $'\033[0;31m×'
    sed 's/\x1b\[[0-9;]*m//g; s/┊/ /g; s/ *$//' out | diff - <(seqrun a.seq)
    local command
    for command in 'NO_COLOR=1 seqrun a.seq' 'TERM=dumb seqrun a.seq' 'seqrun a.seq | cat'; do
        on_terminal 80 "$command"
        lacks out $'\033'
    done
}

test_long_work_shows_progress_on_a_terminal_only() {
    given 'sequence main { loop { delay 1ms } }'
    on_terminal 80 'timeout --foreground 3 seqrun test a.seq --until 1e9'
    matches out 'simulating +[0-9]+%'
    timeout 1 seqrun test a.seq --until 1e9 2> err || equal $? 124
    diff /dev/null err
}

test_a_wait_for_one_of_many_channels_names_it() {
    given 'channel lanes[3]' 'event never' 'sequence main { queue lanes[2] wait never; block lanes[2] }'
    ok a.seq
    has out 'main waits for channel lanes[2] to be idle'
    given 'channel lanes[3]' 'sequence main { queue lanes[2] block lanes[2] }'
    exits 1 a.seq
    has err "a task on channel 'lanes[2]' cannot wait"
}

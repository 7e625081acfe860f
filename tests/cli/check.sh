# seqrun check and seqrun test.

test_check_reports_every_file_and_runs_none() {
    given 'sequence main { expect false }'
    ok check a.seq scripts/tasks.seq
    out_is < /dev/null
    echo 'sequence main { delay nope }' > b.seq
    echo 'object' > c.seq
    exits 1 check b.seq a.seq c.seq
    has err 'b.seq:1:23: error:'
    matches err '^c.seq:[12]:[0-9]+: error:'
    exits 2 check missing.seq b.seq
    has err 'b.seq:1:23: error:'
}

test_a_warning_is_no_failure() {
    given 'object o' 'sequence main { rotate o to 360 over 1 }'
    exits 0 check a.seq
    matches err '^a.seq:2:[0-9]+: warning:'
}

test_a_fault_in_an_initial_value_is_found() {
    given 'object o[2]' 'var i = 5' 'var last = o[i]' 'sequence main { }'
    local command
    for command in check timeline sample; do
        exits 1 "$command" a.seq
        equal "$(grep -c error: err)" 1
        has err 'a.seq:3:'
    done
}

test_a_missing_import_is_a_compile_error() {
    given 'import "gone.seq"'
    exits 1 check a.seq
    matches err '^a.seq:1:[0-9]+: error: .*gone.seq'
}

test_files_are_counted() {
    given 'sequence main { print "hello"; expect 1 > 2 }'
    echo 'sequence' > b.seq
    exits 1 test scripts/first.seq a.seq b.seq
    out_is <<'END'
ok   scripts/first.seq
FAIL a.seq
FAIL b.seq
1 passed, 2 failed
END
    matches err '^hello$'
    exits 2 test missing.seq scripts/first.seq
    equal "$(tail -n 1 out)" '1 passed, 1 failed'
}

test_a_file_needs_an_expect() {
    given 'sequence main { }'
    exits 1 test a.seq
    has err 'no expect'
}

test_every_expect_must_be_reached() {
    printf '\xef\xbb\xbfevent e\r\nsequence main {\r\texpect true; wait e; print "日本"; expect true\r\n}' > a.seq
    exits 1 test a.seq
    diff - err <<'END'
a.seq:3:35: error: this expect was never reached
    3 |  expect true; wait e; print "日本"; expect true
      |                                     ^
seqrun: note: the run was left waiting at 0 s
  main waits for e, line 3
END
    exits 0 test a.seq --emit 1:e
}

test_the_expects_of_imports_count_only_if_they_fail() {
    echo 'sequence other { expect false }' > b.seq
    given 'import "b.seq"' 'sequence main { expect true }'
    ok test a.seq
    given 'import "b.seq"' 'sequence main { expect true; call other }'
    exits 1 test a.seq
}

test_a_run_time_error_fails_a_test() {
    given 'var n = -1' 'sequence main { expect true; delay n }'
    exits 1 test a.seq
}

test_floods_of_messages_are_counted() {
    given 'sequence main { repeat 1001 { print "x"; expect false } }'
    exits 1 test a.seq
    equal "$(grep -cx x err) $(grep -c error: err)" '1000 1'
    has err 'prints not shown: 1;'
    has err 'further errors not shown: 1,000'
    { echo 'sequence main {'; yes 'expect false' | head -n 21; echo return; yes 'expect true' | head -n 22; echo '}'; } | given
    exits 1 test a.seq
    has err 'further errors not shown: 1'
    has err 'further expects not reached: 2'
}

test_a_failed_expect_shows_both_sides() {
    given <<'END'
object o; var n = 2; var word = "a"
sequence main {
    delay 1.5
    expect n + 1 == 4
    expect n == 2 and word != "a" and [1][n] == 0
    expect near(o.position, (1, 2, 3), 0.5)
    expect 0.1 + 0.2 == 0.3
    expect [n] == [1, 2] or false
    expect n > 1 and not (n == 3) and n != 5
}
END
    exits 1 test a.seq
    equal "$(grep -c '= at 1.5 s' err)" 5
    grep error err > out
    out_is <<'END'
a.seq:4:5: error: expect failed: the left side is 3, and the right 4
a.seq:5:5: error: expect failed: the left side is "a", and the right "a"
a.seq:6:5: error: expect failed: the left side is (0, 0, 0), and the right (1, 2, 3)
a.seq:7:5: error: expect failed: the left side is 0.3, and the right 0.3; they differ by less than is shown
a.seq:8:5: error: expect failed
END
}

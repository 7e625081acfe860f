# --set at a time, and --answer.

dialogue() {
    given <<'END'
object hero; object foe
var mood = "calm"
extern action ask(n: number) -> number over 1 = 0
extern action pick() -> object
extern action bow over 1
sequence main {
    for i in 0..3 { let answer = call ask(i); print answer, mood }
}
sequence other { let who = call pick(); call bow; print who }
sequence hasty { race { call bow; delay 0.5 }; print "gone" }
END
}

prints='[.marks[] | select(.kind == "print") | "\(.time) \(.text)"]'

test_a_var_is_set_at_a_time() {
    dialogue
    ok a.seq --set '1.5:mood="a:b"' --set 'mood="c:d"' --format json
    json_is "$prints" '["1 0 c:d","2 0 a:b","3 0 a:b"]'
    refuses 'is not a time' a.seq --set soon:mood=1
}

test_answers_go_to_the_calls_in_turn() {
    dialogue
    ok a.seq --answer 4:ask=8 --answer 2.5:ask=7 --format json
    json_is "$prints" '["2.5 7 calm","4 8 calm","5 0 calm"]'
}

test_an_answer_can_leave_earlier_calls_to_the_stand_in() {
    dialogue
    ok a.seq --answer 1..1.25:ask=2*3 --format json
    json_is "$prints" '["1 0 calm","1.25 6 calm","2.25 0 calm"]'
    ok a.seq --answer 0.5..0.6:ask=6 --format json
    json_is "$prints" '["1 0 calm","1 6 calm","2 0 calm"]'
}

test_an_answer_can_be_an_object_or_nothing() {
    dialogue
    ok a.seq --entry other --answer 2:pick=foe --answer 2.5:bow --format json
    json_is "$prints" '["2.5 foe"]'
}

test_a_cancelled_call_does_not_wait_for_its_answer() {
    dialogue
    ok a.seq --entry hasty --answer 90:bow --format json
    json_is '[.end, .reason]' '[0.5,"finished"]'
}

test_wrong_answers_are_refused() {
    dialogue
    refuses "did you mean 'ask'" a.seq --answer 1:aks=1
    refuses 'write ask=VALUE' a.seq --answer 1:ask
    refuses 'another type' a.seq --answer 1:ask=true
    refuses 'takes no value' a.seq --answer 1:bow=1
    refuses 'before its call' a.seq --answer 2..1:bow
    refuses 'is not TIME:ACTION=VALUE' a.seq --answer ask=1
}

test_an_error_gives_its_time() {
    given 'sequence main { delay 1.5; expect 1 + 1 == 3 }'
    exits 1 test a.seq
    has err '= at 1.5 s'
}

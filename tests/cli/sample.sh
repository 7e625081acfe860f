# seqrun sample.

test_rows_for_times_and_columns_for_changes() {
    given 'property glow = 0' 'object still { glow = 5 }' 'object cards[4]' 'object hero' \
        'sequence main { cards[3].glow = 1; translate hero to (4, 0, 0) over 1; hero.opacity = 0 }'
    ok sample a.seq --at 500ms,0
    out_is <<'END'
time,cards[3].glow,hero.position.x,hero.position.y,hero.position.z
0,1,0,0,0
0.5,1,2,0,0
END
}

test_a_row_for_each_frame_and_the_end() {
    given 'object o' 'sequence main { fade o to 0 over 0.625 }'
    ok sample a.seq --fps 4
    equal "$(cut -d , -f 1 out | xargs)" 'time 0 0.25 0.5 0.625'
    ok sample a.seq --until 1
    equal "$(lines out)" 62
    equal "$(tail -n 1 out)" 1,0
    ok sample a.seq --until 0
    equal "$(xargs < out)" 'time,o.opacity 0,1'
}

test_kinds_of_columns() {
    given <<'END'
property size = (1, 2)
property lit = true
property friend = nobody
object o[2] { color = #f00; opacity = index }
sequence main { o[0].friend = o[1]; delay 1; destroy o[0] }
END
    ok sample a.seq --at 0,1 --watch 'o[0].quaternion,o[0].color,o[0].size' \
        --watch 'o[0].lit,o[0].friend,o[1].scale.y,o.opacity'
    out_is <<'END'
time,o[0].quaternion.x,o[0].quaternion.y,o[0].quaternion.z,o[0].quaternion.w,o[0].color.r,o[0].color.g,o[0].color.b,o[0].size.x,o[0].size.y,o[0].lit,o[0].friend,o[1].scale.y,o[0].opacity,o[1].opacity
0,0,0,0,1,1,0,0,1,2,true,o[1],1,0,1
1,,,,,,,,,,,,1,,1
END
}

test_numbers_are_the_shortest_that_read_back() {
    local pair
    for pair in 0.1=0.1 1/3=0.33333334 -2/3=-0.6666667 100=100 9999999=9999999 16777217=16777216 \
        1.0000001=1.0000001 0.00001234=0.00001234 1e-7=1e-07 3e38=3e+38 -0=0; do
        given 'object o' "sequence main { o.position.x = ${pair%=*} }"
        ok sample a.seq --at 0 --watch o.position.x
        equal "$(tail -n 1 out)" "0,${pair#*=}"
    done
    for pair in 0.1=0.1 1/3=0.3333333333333333 -16777217=-16777217 0.1+0.2=0.30000000000000004; do
        given 'property n = 1' 'object o' "sequence main { o.n = ${pair%=*} }"
        ok sample a.seq --at 0
        equal "$(tail -n 1 out)" "0,${pair#*=}"
    done
}

test_a_name_follows_its_object_through_a_shuffle() {
    given 'object c[9] { position = (index, 0) }' 'sequence main { c.shuffle(); expect c[3].position.x != 3 }'
    ok sample a.seq --at 0 --watch 'c[3].position.x'
    equal "$(tail -n 1 out)" 0,3
}

test_wrong_columns() {
    refuses "did you mean 'card'?" sample scripts/first.seq --watch crad.position
    refuses "did you mean 'position'?" sample scripts/first.seq --watch card.positon
    refuses "no part 'w'" sample scripts/first.seq --watch card.position.w
    refuses "no part 'x'" sample scripts/first.seq --watch card.opacity.x
    refuses 'OBJECT.PROPERTY' sample scripts/first.seq --watch card
    refuses "no sequence 'main'" sample scripts/tasks.seq
}

test_an_error_is_told_once_and_the_rows_go_on() {
    given 'var n = -1' 'object o' 'sequence main { async delay n; fade o to 0 over 1 }'
    exits 1 sample a.seq --fps 1
    equal "$(grep -c error: err)" 1
    equal "$(xargs < out)" 'time,o.opacity 0,1 1,0'
}

test_a_var_can_be_watched() {
    given 'var score = 123456789; var aim = (1, 2); var name = "a,b"' \
        'sequence main { delay 1; score += 1.25; aim.y = 5 }'
    ok sample a.seq --at 0,1 --watch score,aim.y,name,aim
    out_is <<'END'
time,score,aim.y,name,aim.x,aim.y
0,123456789,2,"a,b",1,2
1,123456790.25,5,"a,b",1,5
END
    refuses "did you mean 'score'" sample a.seq --watch scroe
    refuses "aim has no part 'z'" sample a.seq --watch aim.z
}

# --save-at and --load.

scene() {
    given <<'END'
object cards[5] { position = (index, 0) }; object spark; object gone
var score = 0
sequence main {
    cards.shuffle()
    destroy gone
    let made = copy(spark)
    async translate made by (0, 4) over 4
    async tween score to 40 over 4
    translate cards by (0, 1) over 1 stagger 0.75
    print "done", random_int(0, 1000000)
}
END
    ok a.seq --save-at 2 saved --seed 5
}

test_a_loaded_run_goes_on_as_the_whole_one_does() {
    scene
    local asked
    for asked in 'inspect --at 2,3.1' 'sample --at 2,2.5,4 --watch cards.position,score,gone.opacity'; do
        # shellcheck disable=SC2086
        seqrun $asked a.seq --seed 5 > whole && ok $asked a.seq --load saved
        diff <(sort whole) <(sort out)
    done
    seqrun a.seq --seed 5 --format json | jq -c '.marks[-1]' > whole
    ok a.seq --load saved --format json
    json_is '.marks[-1]' "$(cat whole)"
    json_is '[.spans[] | select(.name == "spark#1") | [.start, .end, .status]]' '[[2,4,"done"]]'
    json_is '[.spans[].status] | unique' '["done"]'
    ok a.seq --load saved
    matches out '^ +2s +2.5 '
    ok sample a.seq --load saved --fps 1 --watch score
    equal "$(tr '\n' ' ' < out)" 'time,score 2,20 3,30 4,40 '
    ok preview a.seq --load saved -o page.html
    ok export a.seq --load saved -o model.glb
}

test_the_script_may_have_been_edited() {
    scene
    sed -i 's/"done"/"over"/' a.seq
    ok a.seq --load saved
    has out 'print over'
}

test_mistakes_with_saves() {
    scene
    refuses 'before that of saved, which is 2 s' inspect a.seq --load saved --at 1
    refuses 'takes no --seed' a.seq --load saved --seed 1
    refuses 'cannot load none' a.seq --load none
    refuses 'cannot load a.seq' a.seq --load a.seq
    refuses 'will not overwrite a.seq' a.seq --save-at 1 a.seq
    refuses 'will not overwrite saved' a.seq --load saved -o saved
    refuses 'with a time and a file' a.seq --save-at 1
}

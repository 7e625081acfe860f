# seqrun inspect.

test_actions_show_their_times_and_whether_they_block() {
    ok inspect cases/shuffle.seq --at 0.3,1,2
    out_is <<'END'
at 0.3 s
                 object       elapsed  duration  delay     blocks  line
main
  call main                                                yes
  block                                                    yes       18
  translate ×52  cards[0-51]  0.3      0.5                 no        15
  translate ×52  cards[0-51]  0        0.7       0.4-0.91  no        16

at 1 s
                 object       elapsed  duration  delay      blocks  line
main
  call main                                                 yes
  block                                                     yes       18
  translate ×31  31 of cards  0-0.3    0.7                  no        16
  translate ×21  21 of cards  0        0.7       0.01-0.21  no        16

at 2 s nothing is running
END
}

test_pools_show_their_requests_and_weights() {
    ok inspect cases/status.seq --at 1.025,3.5 --only body
    out_is <<'END'
at 1.025 s
                         object  blocks                                 line
main
  call body              hero    yes                                      36
    weight body.idle     hero    = 0.75                                   10
    weight body.freeze   hero    = 0.25                                   13
    request body.freeze  hero    priority 50, 4.975 s left, source ice    13
    weight body.stun     hero    = 0                                      17
  state body.freeze      hero                                             13

at 3.5 s
                         object  blocks                                   line
main
  call body              hero    yes                                        36
    weight body.idle     hero    = 0                                        10
    weight body.freeze   hero    = 0                                        13
    request body.freeze  hero    priority 50, 2.5 s left, source ice        13
    weight body.stun     hero    = 1                                        17
    request body.stun    hero    priority 100, 1.5 s left, source hammer    17
  state body.stun        hero                                               17
END
}

test_brains_show_their_state_and_what_they_listen_for() {
    ok inspect scripts/mascot.seq --at 12 --set temper=1 --emit 10:mascot.clicked
    out_is <<'END'
at 12 s
                       object  elapsed  duration  blocks      line
main
  call main                                       yes
  call greeter         mascot                     yes           76
    on game_over               listening                        27
    on game_start              listening                        26
    on day_end                 listening                        25
    on day_start               listening                        24
  state greeter.angry  mascot                                   47
  call be_angry                                   yes           48
  tint                 mascot  2        5         yes     tasks:25
  translate            mascot  2        5         yes     tasks:26
  call one_day                                    yes           76
  delay                        8        44        yes           69
END
}

test_times_are_on_the_channel_s_clock() {
    ok inspect cases/menu.seq --at 2 --only game
    matches out 'translate +ball +1 +2 +yes'
}

test_queued_jobs_and_endless_requests() {
    given 'object o' 'pool p(self: object) { state a }' 'sequence main {' 'repeat 2 { queue main delay 1 }' \
        'async call p(o); request p.a on o priority 2.5 }'
    ok inspect a.seq --at 0
    matches out 'job +queued +4$'
    has out 'priority 2.5, until released'
}

test_all_unfolds() {
    ok inspect cases/shuffle.seq --at 0.6 --all
    equal "$(grep -c translate out)" 52
}

test_mistakes() {
    refuses "named 'nothing'" inspect scripts/first.seq --at 1 --only nothing
    given 'sequence main { expect false; delay 2 }'
    exits 1 inspect a.seq --at 1
    matches out 'delay +1 +2 '
}

test_who_holds_what() {
    given <<'END'
object imp; channel game
brain walk(self: object) { state on_foot { translate self by (9, 0) over 9 } }
sequence freeze { hold imp; delay 1 }
sequence slow { hold game timescale 0.5; delay 2 }
sequence main { async call walk(imp); delay 1; parallel { call freeze; call slow } }
END
    ok inspect a.seq --at 1.5
    matches out 'hold +imp +by freeze, timescale 0 +3$'
    matches out 'hold +game +by slow, timescale 0.5 +4$'
    matches out 'translate +imp +1 +9 '
    ok a.seq --width 120
    matches out ' hold +═+ +1 +2 +3$'
    matches out ' hold game timescale 0.5 +═+ +1 +3 +4$'
    ok a.seq --only game --format json
    json_is '[.spans[] | [.kind, .name, .timescale]]' '[["hold","game",0.5]]'
}

test_lists_groups_cues_and_a_tweened_var() {
    given <<'END'
object cards[5]
var score = 0
var cues = [1, 2]
sequence main {
    at 2s { cues += [3] }
    async tween score to 100 over 4s
    fade cards to 0 over 1s stagger 0.5s
}
END
    ok inspect a.seq --at 1
    matches out 'tween score +1 +4 '
    matches out 'fade +cards\[4\] +0 +1 +1 '
    ok a.seq
    matches out 'cards\[0-4\] fade ×5 '
    matches out '^  tween score +█+ '
    ok a.seq --only score --format json
    json_is '[.spans[] | [.kind, .name, .end]]' '[["tween","score",4]]'
    ok sample a.seq --at 1,2 --watch score,cues
    out_is <<'END'
time,score,cues
1,25,"[1, 2]"
2,50,"[1, 2, 3]"
END
    ok sample a.seq --at 4
    matches out '^time,.*,score$'
}

test_a_clip_is_one_row() {
    given 'object menu; object knob' 'clip open(self: object) { fade self to 0 over 1; fade knob to 0 over 1 }' \
        'sequence main { tween menu.open to 1 }'
    ok inspect a.seq --at 0.5
    matches out 'clip open +menu +0.5 +2 '
    ok a.seq --only open
    matches out '^  menu clip open +█+ +0 +2 +3$'
    ok sample a.seq --at 1.5
    out_is <<'END'
time,menu.opacity,menu.open,knob.opacity
1.5,0,0.75,0.5
END
}

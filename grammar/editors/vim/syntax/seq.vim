" Highlighting for seq scripts.
if exists('b:current_syntax')
  finish
endif

" The reserved words. Nothing else is a `syntax keyword`.
syntax keyword seqDeclaration channel group let object pool var
syntax keyword seqDeclaration brain event extern property sequence state nextgroup=seqName,seqExternAction skipwhite
syntax keyword seqControl async block break continue defer delay else for if import in loop on
syntax keyword seqControl parallel queue race repeat return spawn while
syntax keyword seqControl call goto wait nextgroup=seqName skipwhite
syntax keyword seqAction destroy expect fade finish pause print release request resume rotate scale
syntax keyword seqAction stop timescale tint translate tween
syntax keyword seqAction emit nextgroup=seqName skipwhite
syntax keyword seqClause restart yoyo
syntax keyword seqOperator and not or
syntax keyword seqBoolean false true

" Places where even a reserved word is a name.
syntax match seqName /\k\+\>[.[]\@!/ contained
syntax match seqExternAction /action\ze\s\+\k/ contained nextgroup=seqName skipwhite
syntax match seqProperty /\.\k\+/

" Ordinary names, which mean something only where they stand.
syntax match seqFunction /\<\k\+\ze(/
syntax match seqClause /\v\s@1<=%(action|at|clip|hold|to|by|toward|from|over|speed|lag|ease|via|arc|around|shake|punch|stagger|overlap|priority|source|crossfade|ties)\ze\s+%(\k|[(["#.]|-\S)/
syntax match seqType /\v%(: |-\> )@3<=%(bool|color|ease|number|string|vec2|vec3)>/
syntax match seqEasing /\v\c<%(ease_?)?%(linear|%(in_?out|in|out)_?%(sine|quad|cubic|quart|quint|expo|circ|back|elastic|bounce))>/
syntax match seqNobody /\<nobody\>/

syntax match seqNumber /\v%(<\d+%(\.\d+)?|\k@1<!\.\d+)%([eE][-+]?\d+)?%(ms|s)?>/
syntax match seqRange /\.\./
syntax match seqColor /\v#%(\x{3}){1,2}>/
syntax match seqBadEscape /\\./ contained
syntax match seqEscape /\\["\\nt]/ contained
syntax region seqString start=/"/ end=/"\|$/ contains=seqEscape,seqBadEscape
syntax match seqComment "//.*" contains=@Spell
syntax region seqComment start="/\*" end="\*/" contains=@Spell
syntax sync ccomment seqComment

highlight default link seqDeclaration Structure
highlight default link seqExternAction Structure
highlight default link seqControl Statement
highlight default link seqAction Keyword
highlight default link seqClause Special
highlight default link seqOperator Operator
highlight default link seqBoolean Boolean
highlight default link seqName Function
highlight default link seqFunction Function
highlight default link seqType Type
highlight default link seqEasing Constant
highlight default link seqNobody Constant
highlight default link seqNumber Number
highlight default link seqColor Constant
highlight default link seqString String
highlight default link seqEscape SpecialChar
highlight default link seqBadEscape Error
highlight default link seqComment Comment

let b:current_syntax = 'seq'

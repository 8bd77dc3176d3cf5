" Comments in IR and NIR, and the lit and FileCheck lines in them.
syntax match acoComment "\%(;\|//\).*" contains=acoTestCommand,acoCheck,acoExpectation,@Spell
syntax match acoSeparator "^\s*\%(;\|//\) -----\s*$"
syntax match acoTestCommand "\<\%(RUN\|\%(RE\)\=DEFINE\|REQUIRES\|UNSUPPORTED\|XFAIL\):" contained
syntax match acoCheck "\%(\%(;\|//\)\s*\)\@<=\%(RUN:\|\%(RE\)\=DEFINE:\|REQUIRES:\|UNSUPPORTED:\|XFAIL:\)\@!\u[A-Z0-9_-]*\%({LITERAL}\)\=:"
      \ contained nextgroup=acoCheckText
syntax match acoExpectation "expected-\%(error\|warning\|note\)\%(-re\)\=\%(@[-+]\=\w\+\)\=" contained nextgroup=acoCheckText
syntax match acoCheckText ".\+" contained contains=acoCheckPattern,acoCheckVariable
syntax match acoCheckPattern "{{.\{-}}}}\@!" contained
syntax match acoCheckVariable "\[\[.\{-}\]\]\]\@!" contained

highlight default link acoCheck PreProc
highlight default link acoCheckPattern SpecialComment
highlight default link acoCheckText Comment
highlight default link acoCheckVariable Identifier
highlight default link acoComment Comment
highlight default link acoExpectation PreProc
highlight default link acoSeparator Title
highlight default link acoTestCommand PreProc

" Highlighting for the IR of aco-run (docs/ir.md), and for the lit and FileCheck lines in its tests.
if exists('b:current_syntax')
  finish
endif
let s:cpoptions = &cpoptions
set cpoptions&vim

syntax case match
syntax iskeyword @,48-57,_,%

" Of the matches that start at one place, the last one below wins.
syntax match acoModifier "\<\h\w*\ze:\S"
syntax match acoNumber "\<\%(0x\x\+\|\d\+\%(\.\d*\)\=\%(e[-+]\=\d\+\)\=\)\>"
syntax match acoLabel "^\s*\zs\h[[:alnum:]_.]*:\ze\s*\%($\|;\|//\|/\*\)"
syntax match acoLabel "\<BB\d\+\>"
syntax match acoRegister "\<[sv]\%(\d\+\>\|\%(\[\d\+\%([-:]\d\+\)\=\]\)\+\)"
syntax match acoClass "\<\%(s\d\+\|l\=v\d\+b\=\|lm\):"
syntax match acoTemporary "%\w\+"
syntax match acoFlag "(\%(precise\|\a*Preserve\|nuw\|noCSE\|kill\|latekill\|is16bit\|is24bit\))"
syntax match acoDirective "^\s*\zs\.\h\w*"
syntax match acoTitle "^\%(After [[:alpha:] ]\+:$\|ACO shader stage:.*\)"
syntax keyword acoRegister vcc vcc_lo vcc_hi exec exec_lo exec_hi m0 scc null
syntax keyword acoUndefined undef
syntax match acoControl "\<\%(if\|else\|loop\|break\|continue\)\>:\@!"

" The opcodes are read from the compiler's own table, so a misspelt one stays plain. A copy of this file that is away
" from the table goes by how opcodes start.
let s:tables = glob(fnameescape(fnamemodify(resolve(expand('<sfile>:p')), ':h:h:h:h')) . '/compiler/ir/opcodes/*.txt', 1, 1)
for s:table in s:tables
  let s:names = map(readfile(s:table), {_, row -> matchstr(row, '^\%(format\>\|let\>\)\@!\l\w*')})
  for s:name in filter(s:names, {_, name -> name !=# ''})
    let s:lane_mask_name = s:name =~# '^s_.*_[biu]64$' ? s:name[:-4] . 'lm' : ''
    execute 'syntax keyword' (s:name =~# '^p_' ? 'acoPseudo' : 'acoOpcode') s:name s:lane_mask_name
  endfor
endfor
if empty(s:tables)
  syntax match acoOpcode "\<\%(\%([sv]\|ds\|lds\|t\=buffer\|image\|flat\|global\|scratch\)_\w\+\|exp\)\>:\@!"
  syntax match acoPseudo "\<p_\w\+"
endif

syntax region acoBlockComment start="/\*" end="\*/" contains=acoLabel oneline
runtime syntax/shared/aco-tests.vim

highlight default link acoBlockComment Comment
highlight default link acoClass Type
highlight default link acoControl Conditional
highlight default link acoDirective PreProc
highlight default link acoFlag StorageClass
highlight default link acoLabel Label
highlight default link acoModifier StorageClass
highlight default link acoNumber Number
highlight default link acoOpcode Statement
highlight default link acoPseudo Macro
highlight default link acoRegister Special
highlight default link acoTemporary Identifier
highlight default link acoTitle Title
highlight default link acoUndefined Constant

let b:current_syntax = 'aco'
let &cpoptions = s:cpoptions
unlet! s:cpoptions s:tables s:table s:names s:name s:lane_mask_name

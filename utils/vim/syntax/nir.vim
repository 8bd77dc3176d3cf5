" Highlighting for NIR (docs/nir.md), and for the lit and FileCheck lines in its tests.
if exists('b:current_syntax')
  finish
endif
let s:cpoptions = &cpoptions
set cpoptions&vim

syntax case match
syntax iskeyword @,48-57,_,%,@-@

" Of the matches that start at one place, the last one below wins.
syntax match nirIndex "\<\h\w*\ze=\S"
syntax match nirNumber "\<\%(0x\x\+\|\d\+\%(\.\d*\)\=\%(e[-+]\=\d\+\)\=\)\>"
syntax match nirSize "\<\d\+\%(x\d\+\)\=\ze\s\+%\w\+\s*="
syntax match nirValue "%\w\+"
syntax match nirLabel "\<b\d\+\>"
syntax match nirRegister "\<[sv]\[\d\+\%(-\d\+\)\=\]"
syntax match nirField "^\h\w*:\ze\s"
syntax match nirDirective "^\s*\zs\.\h\w*"
syntax keyword nirDirective decl_arg decl_function decl_var function impl
syntax keyword nirControl if else loop break continue block
syntax keyword nirMark div con

" The operations are read from the compiler's own tables, so a misspelt one stays plain. A copy of this file that is
" away from the tables goes by where a word stands.
let s:tables = glob(fnameescape(fnamemodify(resolve(expand('<sfile>:p')), ':h:h:h:h')) . '/compiler/nir/ops/*.def', 1, 1)
for s:table in s:tables
  let s:names = map(readfile(s:table), {_, row -> matchstr(row, '^OP(\zs\w\+')})
  for s:name in filter(s:names, {_, name -> name !=# ''})
    execute 'syntax keyword nirOperation' s:name
    execute 'syntax keyword nirIntrinsic @' . s:name
  endfor
endfor
if empty(s:tables)
  syntax match nirOperation "\%(= \%((\w\+)\)\=\)\@20<=\l\w*"
  syntax match nirIntrinsic "@\w\+"
endif

runtime syntax/shared/aco-tests.vim

highlight default link nirControl Conditional
highlight default link nirDirective PreProc
highlight default link nirField PreProc
highlight default link nirIndex StorageClass
highlight default link nirIntrinsic Macro
highlight default link nirLabel Label
highlight default link nirMark StorageClass
highlight default link nirNumber Number
highlight default link nirOperation Statement
highlight default link nirRegister Special
highlight default link nirSize Type
highlight default link nirValue Identifier

let b:current_syntax = 'nir'
let &cpoptions = s:cpoptions
unlet! s:cpoptions s:tables s:table s:names s:name

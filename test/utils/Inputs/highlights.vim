" Replaces each line by its highlighted stretches, as in `Opcode(v_mov_b32)`, and writes the result to $OUT.
set nocompatible
filetype plugin on
syntax on
execute 'edit' fnameescape($IN)
let s:result = ['filetype=' . &filetype . ' commentstring=' . &commentstring]
for s:line in range(1, line('$'))
  let s:stretches = []
  for s:column in range(1, len(getline(s:line)))
    let s:group = synIDattr(synID(s:line, s:column, 1), 'name')[3:]
    if empty(s:stretches) || s:stretches[-1][0] !=# s:group
      call add(s:stretches, [s:group, ''])
    endif
    let s:stretches[-1][1] .= getline(s:line)[s:column - 1]
  endfor
  call add(s:result, join(map(s:stretches, {_, s -> s[0] ==# '' ? s[1] : s[0] . '(' . s[1] . ')'}), ''))
endfor
call writefile(s:result, $OUT)
quitall!

" Editing settings for the IR of aco-run.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:;;,:;,:// commentstring=;\ %s
" With this, * on a temporary finds its definition and uses, and no constant of the same number.
setlocal iskeyword+=%
let b:undo_ftplugin = 'setlocal comments< commentstring< iskeyword<'

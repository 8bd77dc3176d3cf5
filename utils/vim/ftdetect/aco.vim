autocmd BufNewFile,BufRead *.aco setfiletype aco
autocmd BufNewFile,BufRead *.nir setfiletype nir

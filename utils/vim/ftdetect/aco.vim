autocmd BufNewFile,BufRead *.aco setfiletype aco

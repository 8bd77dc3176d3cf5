" NIR has the comments and the names of values that the IR has.
runtime ftplugin/aco.vim

#!/bin/sh
# A test for the reducer that interrupts it as soon as it offers a second smaller program that fails.
grep -q v_mbcnt_hi "$2" || exit 1
echo >> "$1"
[ "$(wc -l < "$1")" -lt 3 ] || kill -TERM $PPID

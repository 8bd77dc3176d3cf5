#!/bin/sh
# Usage: exits.sh STATUS COMMAND...
# Succeeds if the command exits with exactly that status. Its messages go to standard output, ready for FileCheck.
wanted=$1
shift
"$@" 2>&1
status=$?
[ "$status" = "$wanted" ] && exit 0
echo "the exit status is $status, not $wanted" >&2
exit 1

#!/bin/sh
# Stands first on PATH under a program's name. `real` is the program that it stands for.
name=${0##*/}
real=${COUNTERFOIL_PROGRAM:-$(PATH=${PATH##*"${0%/*}:"} command -v "$name")}
unset COUNTERFOIL_PROGRAM
if [ -z "$real" ] || [ "$real" = "$0" ]; then echo "$name: not found" >&2; exit 127; fi

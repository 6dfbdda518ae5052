#!/bin/sh
# Runs a compiler that writes no output, and then touches the file after its -o, so that the build
# doesn't run it again.
"$@" || exit
while [ "$1" != -o ]; do shift; done
touch "$2"

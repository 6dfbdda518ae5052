#!/bin/sh
# Runs a compiler only to check its source, and then touches the file after its -o, so that the build
# doesn't run it again. A precompiled header is made as usual.
for word; do
    if [ "${previous:-}" = -o ]; then output=$word; fi
    previous=$word
done
case $output in
    *.gch | *.pch) exec "$@" ;;
    *) "$@" -fsyntax-only && touch "$output" ;;
esac

#!/usr/bin/env bash
# Fails if kernel objects define a function that other instruction sets could define too. The
# linker would keep one copy, and a processor without that set would crash on it.
set -euo pipefail
set_name=$1
shift
functions=$(nm --demangle --defined-only --extern-only "$@" | grep -E '^[0-9a-f]+ [TW] ')
! grep -Ev "riemetric::$set_name::|<\(riemetric::InstructionSet\)[12][,>]|__clang_call" <<<"$functions"

#!/usr/bin/env bash
# Builds job.exe with MinGW. The result is committed, so that building Donewhen needs no C compiler. The same compiler
# always gives the same bytes, and `npm run test:windows` compares them.
set -euo pipefail
cd "$(dirname "$0")/.."
x86_64-w64-mingw32-gcc -std=c2x -Os -Wall -Wextra -Werror -s -nostdlib -ffreestanding \
  -Wl,--entry=start,--subsystem=console,--no-insert-timestamp,--dynamicbase,--nxcompat \
  src/core/process/windows/job.c -lkernel32 -lntdll -o "${1:-media/windows/job.exe}"

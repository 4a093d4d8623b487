#!/usr/bin/env bash
# Builds git.exe from Debian's source package into the folder that is named. No registry that the tests use has one.
set -euo pipefail
target=$1
# It stays after a failure, so that the next try need not compile everything again.
work=$target-source
mkdir -p "$work"
cd "$work"

# A list of its own, so that the machine's apt settings stay as they are.
mkdir -p lists/partial
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Label: Debian' | sort -u >source.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/source.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work")
"${apt[@]}" update
"${apt[@]}" source --download-only git
tar -xf git_*.orig.tar.xz --strip-components=1 --skip-old-files
# Only on Windows does the case of a header's name not matter.
sed -i -E 's/<(NTSecAPI|Psapi|tlHelp32)\.h>/\L&/' wrapper.c compat/win32/trace2_win32_process_info.c

mingw=x86_64-w64-mingw32
make --silent --keep-going --jobs=2 git.exe uname_S=MINGW uname_R=3 MSYSTEM=MINGW64 CFLAGS='-O0 -w' LDFLAGS=-static \
  CC=$mingw-gcc AR=$mingw-ar RC="$mingw-windres -O coff" USE_LIBPCRE= NEEDS_LIBICONV= \
  NO_{CURL,EXPAT,GETTEXT,ICONV,OPENSSL,PERL,PYTHON,TCLTK}=1
install -D git.exe "$target/git.exe"
rm -rf "$work"

#!/bin/sh
# Unpacks the benchmark's projects into a new folder. Needs Debian 12's apt, pip, npm and git.
set -eu
mkdir "$1" && cd "$1" && mkdir downloads && cd downloads

unpack_deb() { apt-get download -qq "$1" && dpkg-deb -x "$1"_*.deb "$1"; }
commit() {
  echo "$2" >>"$1/.gitignore"
  git -C "$1" init -q && git -C "$1" add -A
  git -C "$1" -c user.name=bench -c user.email=bench@example.com commit -qm Import
}

python3 -m venv tools && tools/bin/pip install -q hatchling
tools/bin/pip download -q --no-deps --no-binary :all: --no-build-isolation scrapy
mkdir ../python && tar xf scrapy-*.tar.gz -C ../python --strip-components=1
commit ../python .venv
python3 -m venv ../python/.venv && ../python/.venv/bin/pip install -q scrapy pytest

npm pack -s rxjs@7 >/dev/null
mkdir ../typescript && tar xf rxjs-*.tgz -C ../typescript --strip-components=1 package/src package/README.md
echo '{"private": true}' >../typescript/package.json
(cd ../typescript && npm install -s --ignore-scripts react react-dom typescript webpack eslint jest lodash rxjs core-js moment @mui/material)
commit ../typescript node_modules

unpack_deb golang-github-docker-docker-dev
cp -r golang-github-docker-docker-dev/usr/share/gocode/src/github.com/docker/docker ../go
unpack_deb librust-tokio-dev
cp -r librust-tokio-dev/usr/share/cargo/registry/tokio-* ../rust
unpack_deb openjdk-17-source
unzip -q -d ../java openjdk-17-source/usr/lib/jvm/openjdk-17/lib/src.zip 'java.net.http/*' 'java.logging/*' 'java.sql/*' 'java.base/java/util/*'

cd .. && rm -rf downloads

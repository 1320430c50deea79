source dep.sh
export ROOT=/srv
LANG=C sort
# a NOTE
build() {
  local out=HIT
}

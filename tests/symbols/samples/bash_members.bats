alias ll='ls -l'
@test "builds twice" {
  run HIT
}

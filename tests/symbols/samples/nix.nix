{ pkgs, lib, ... }:
let
  version = "1.0";
  double = x:
    let twice = x * 2;
    in twice;
in
{
  services.shop.enable = true;
  "quoted-name" = 1;
  inherit version;

  # a NOTE
  helpers = {
    total = { items, tax }:
      HIT;
  };
}

terraform {
  required_version = ">= 1.5"
}

variable "region" {
  default = "eu-west-1"
}

locals {
  prefix = "shop"
  tags = {
    team = "web"
  }
}

module "network" {
  source = "./network"
}

data "aws_ami" "base" {}

# a NOTE
resource "aws_instance" "web-server" {
  ami = data.aws_ami.base.id

  root_block_device {
    volume_size = HIT
  }
}

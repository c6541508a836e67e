import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('addresses are resolved within a folder, and through the call of a module', () =>
  checkCalls(`
    // file: net/variables.tf
    variable "/*def:inner*/region" {}
    output "/*def:id*/id" { value = var./*call:inner*/region }
    // file: variables.tf
    variable "/*def:region*/region" {}
    locals {
      /*def:local*/region = "a-\${lower("\${var./*call:region*/region}")} $\${var.region} var.region"
    }
    data "aws_ami" "/*def:data*/main" {}
    // file: main.tf
    module "/*def:net*/net" {
      source = "./net"
      /*call:inner*/region = local./*call:local*/region # var.region
    }
    resource "aws_ami" "/*def:own*/main" {
      ami    = data.aws_ami./*call:data*/main.id
      script = <<-EOT
        } "\${module./*call:net*/net[0]./*call:id*/id} var.region
      EOT
      depends_on = [aws_ami./*call:own*/main]
    }
  `));

import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { openProject } from '../../testing/project.js';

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

test('code that a string names is pointed to, and a resolved use is not named twice', async () => {
  const { text } = openProject({
    'app.py': 'def on_upload(event): pass\n',
    'main.tf': 'variable "zone" {}\nresource "aws_lambda" "a" {\n  handler = "app.on_upload"\n  zone = var.zone\n}\n',
  });
  expect(await text('smart_callers', { symbol_name: 'on_upload' })).toContain('main.tf:3 (mixed languages)');
  expect(await text('smart_callers', { symbol_name: 'var.zone' })).not.toContain('mixed languages');
});

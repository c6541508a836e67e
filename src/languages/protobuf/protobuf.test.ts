import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { keyEdgesIn } from '../../testing/keys.js';
import { openProject } from '../../testing/project.js';

const RENT = `syntax = "proto3";\npackage rent;\n\nmessage HireCanoeRequest {\n  int32 seats = 1;\n}\n
service Boathouse {\n  rpc HireCanoe(HireCanoeRequest) returns (Receipt);\n  rpc List(Receipt) returns (Receipt);\n}\n`;

test('a type is found from its scope outwards', () =>
  checkCalls(`
    // file: common/money.proto
    package shop.common;
    message /*def:money*/Money {}
    // file: order.proto
    package shop.orders;
    import "common/money.proto";
    message /*def:order*/Order {
      message /*def:inner*/Money {}
      /*call:inner*/Money own = 1;
      map<string, common./*call:money*/Money> taxes = 2 [(rule) = { a: "}" }];
      oneof kind { .shop.common./*call:money*/Money flat = 3; }
    }
    service Orders { rpc Place(stream /*call:order*/Order) returns (Order./*call:inner*/Money) { option (http) = { get: "/" }; } }
  `));

test('a message unfolds, and code that names it is among its users', async () => {
  const { text } = openProject({ 'api/rent.proto': RENT, 'a.py': 'def ask():\n    return pb.HireCanoeRequest()\n' });
  expect(await text('smart_unfold', { symbol_name: 'HireCanoeRequest' })).toMatch(/rent.proto:4-6[^]*seats/);
  expect(await text('smart_callers', { symbol_name: 'HireCanoeRequest' })).toMatch(
    /:9 Boathouse.HireCanoe[^]*a.py:2 ask/,
  );
});

test("a stub's call reaches the server's method, across languages", async () => {
  expect(
    await keyEdgesIn({
      'rent.proto': RENT,
      'server.py': 'class Desk(rent_grpc.BoathouseServicer):\n    def HireCanoe(self, request): pass\n',
      'client.go': 'package main\nfunc ask() {\n\tpb.NewBoathouseClient(conn).HireCanoe(ctx, nil)\n}\n',
      'web.ts': 'export function guess(client) {\n  client.hireCanoe();\n  client.list();\n}\n',
    }).then((edges) => edges.filter((edge) => edge.includes('Desk'))),
  ).toEqual([
    'Boathouse.HireCanoe -rpc Boathouse.HireCanoe-> Desk.HireCanoe',
    'ask -rpc Boathouse.HireCanoe-> Desk.HireCanoe',
    'guess -rpc Boathouse.HireCanoe-> Desk.HireCanoe?',
  ]);
});

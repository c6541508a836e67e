import { expect, test } from 'vitest';
import { Extractor } from '../languages/extractor.js';
import { qualifiedName } from './facts.js';
import { findByName, nearNames } from './lookup.js';

const SOURCE = `namespace kit { namespace water {
class Pump { void start(); bool operator<(Pump); void operator()(); };
class Valve { void start(); };
void start();
} }`;

test.each([
  ['start', ['start'], ['Pump.start', 'Valve.start']],
  ['Pump.start', ['Pump.start'], []],
  ['kit::water::Pump::start', ['Pump.start'], []],
  ['Pump#start', ['Pump.start'], []],
  ['Pump<T>::start(int)', ['Pump.start'], []],
  ['(*Pump).start', ['Pump.start'], []],
  ['pump.START', ['Pump.start'], []],
  ['operator<', ['Pump.operator<'], []],
  ['Pump::operator()', ['Pump.operator()'], []],
  ['ump.start', [], []],
  ['...', [], []],
])('%s finds %j, and less well %j', async (name, best, others) => {
  const { symbols } = (await new Extractor().extract('a.cpp', SOURCE)).facts;
  const found = findByName(symbols, name);
  const names = (indexes: number[]) => indexes.map((index) => qualifiedName(symbols, index));
  expect([names(found.best), names(found.others)]).toEqual([best, others]);
});

test('near names cover typing slips, another style of name, a wrong class and part of a name', () => {
  const names = ['Cart.total', 'retryDelayMs', 'visit', 'tax'];
  const near = ['totl', 'retry_delay_ms', 'vsiit', 'Order.total', 'retryDelay', 'zebra'].map((name) =>
    nearNames(names, name),
  );
  expect(near).toEqual([['Cart.total'], ['retryDelayMs'], ['visit'], ['Cart.total'], ['retryDelayMs'], []]);
});

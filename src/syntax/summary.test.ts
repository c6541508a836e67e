import { expect, test } from 'vitest';
import { summaryOfFile, summaryOfFolder } from './summary.js';

const LICENCE = 'Copyright (c) 2020 Acme. Licensed under the MIT License.';

test.each([
  [
    'a.py',
    `#!/usr/bin/env python\n# ${LICENCE}\n\n"""Runs the jobs\nof a queue. And more."""\n`,
    'Runs the jobs of a queue.',
  ],
  ['a.py', `"""Parses dates.\n\n:copyright: 2020 Acme\n"""\n`, 'Parses dates.'],
  ['a.go', `// ${LICENCE}\n\n//go:build linux\n\n// Package a sends mail.\npackage a\n`, 'Package a sends mail.'],
  ['a.js', '/**\n * Module dependencies.\n */\n\nrequire("x");\n', undefined],
  ['a.cs', '/*\n License: see the file of that name\n */\n', undefined],
  ['a.java', '/** Reads <a href="x">JSON</a> into a List&lt;T&gt;. */\npackage a;\n', 'Reads JSON into a List<T>.'],
  ['a.rs', '// Allow this lint here.\n#![allow(x)]\n', undefined],
  ['a.rs', '//! Locks that never block.\nuse x;\n', 'Locks that never block.'],
  [
    'a.js',
    "'use strict';\r\n/* eslint-disable no-x */\r\n/**\r\n * @file Draws the {@link Chart}.\r\n */\r\n",
    'Draws the Chart.',
  ],
  ['a.c', `/*\n * a.c - pumps\n *\n * ${LICENCE}\n */\n`, undefined],
  ['a.rb', '# frozen_string_literal: true\n\n# external dependencies\nrequire "x"\n', undefined],
  ['a.hs', '{-# LANGUAGE CPP #-}\n-- | Types for working with JSON.\nmodule A where\n', 'Types for working with JSON.'],
  ['package.json', '{\n  "name": "a",\n  "description": "Pads a \\"string\\""\n}', 'Pads a "string"'],
  ['Cargo.toml', '[package]\ndescription = """\nAn event-driven\nruntime.\n"""\n', 'An event-driven runtime.'],
  [
    'README.md',
    '# A\n\n[![ci](x.svg)](y) [Docs](d) | [Chat](c)\n\n**A** sends [mail](m) for you. It is fast.\n',
    'A sends mail for you.',
  ],
  [
    'README.md',
    '# Gin\n\n## News\n\nWe have a new release.\n\n## About\n\nGin is a web framework.\n',
    'Gin is a web framework.',
  ],
  ['README.md', '# A\n\nMoves\u00a0water\u00a0up\u00a0hills.\n', 'Moves water up hills.'],
  [
    'README.md',
    '# Pump\n\nVisit pump.test for the full guide.\n\nIt moves water up hills.\n',
    'It moves water up hills.',
  ],
  [
    'README.md',
    '# Pump\n\n## Start\n\nThere are a few examples to try.\n\n## Intro\n\nPump lets you move water.\n',
    'Pump lets you move water.',
  ],
  ['README.rst', 'Pump\n====\n\n.. image:: x.png\n\nMoves water up a hill.\n', 'Moves water up a hill.'],
  ['plan.md', '---\nstatus: done\n---\n# Run responses\n\n## Context\n\nThere is much to say here.\n', 'Run responses'],
])('%s that starts with %j is summed up as %j', (path, text, summary) => {
  expect(summaryOfFile(path, text)).toBe(summary);
});

test("a folder's manifest comes before its README, and that before its package comment", () => {
  const files = {
    '__init__.py': '"""From the code."""',
    'README.md': 'This is from the README.',
    'pyproject.toml': '[project]\ndescription = "From the manifest"',
  };
  const names = Object.keys(files);
  expect([3, 2, 1, 0].map((count) => summaryOfFolder(names.slice(0, count), (name) => files[name]))).toEqual([
    'From the manifest',
    'This is from the README.',
    'From the code.',
    undefined,
  ]);
});

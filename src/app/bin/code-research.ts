#!/usr/bin/env node
import { runCli } from '../../cli/program.js';
import { createApplication } from '../application.js';

// Not awaited: chunks that load later may import from this one, and would wait on it for ever.
void runCli(createApplication(), process.argv.slice(2));

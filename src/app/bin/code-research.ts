#!/usr/bin/env node
import { runCli } from '../../cli/program.js';
import { createApplication } from '../application.js';

void runCli(createApplication(), process.argv.slice(2));

#!/usr/bin/env node
import { runSmartExploreMcp } from '../../cli/smart-explore-mcp.js';
import { createApplication } from '../application.js';

void runSmartExploreMcp(createApplication(), process.argv.slice(2));

#!/usr/bin/env node
import { packageVersion } from '../../platform/package-info.js';

console.log(packageVersion);

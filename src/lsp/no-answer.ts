import { ToolError } from '../platform/errors.js';

/** A language server cannot answer, through no fault that a restart would mend. The message says why. */
export class NoAnswer extends ToolError {
  constructor(message: string) {
    super('unavailable', message);
  }
}

export const statusOfErrorKind = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  rate_limited: 429,
  cancelled: 499,
  internal: 500,
  upstream: 502,
  unavailable: 503,
  not_ready: 503,
  timeout: 504,
} as const;

export type ErrorKind = keyof typeof statusOfErrorKind;

/** A failure to tell the caller about. Its message names the cause and how to mend the call. */
export class ToolError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** An upstream's own fault: the only error that is retried and counts against a breaker. */
export class UpstreamFault extends ToolError {
  constructor(message: string, options?: ErrorOptions & { kind?: 'upstream' | 'timeout' }) {
    super(options?.kind ?? 'upstream', message, options);
  }
}

/** What a call stood on went from under it: a file, an index, a process. The registry runs such a call again. */
export class Interruption extends ToolError {
  constructor(cause: string) {
    super('unavailable', `${cause} Call again.`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system error code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

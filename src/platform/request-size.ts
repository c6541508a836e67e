const MAX_REQUEST_MEBIBYTES = 8;

/** The same over HTTP, MCP and the CLI. It is under the 10 MiB at which the MCP SDK hangs up on a line of stdin. */
export const MAX_REQUEST_BYTES = MAX_REQUEST_MEBIBYTES * 2 ** 20;

export const REQUEST_TOO_LARGE = `The request is over the limit of ${MAX_REQUEST_MEBIBYTES} MiB. Send less text.`;

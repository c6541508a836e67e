const URL_PATTERN = /^(?:[A-Z]+ )?[/^]/;
const VERB = /^(?:get|post|put|patch|delete|route|group)$/i;
/** Annotations and decorators whose pattern needs no slash. */
const ROUTE_DECORATOR = /^(?:Get|Post|Put|Patch|Delete|Controller|\w+Mapping)$/;
/** The same for calls, which also take a handler. */
const ROUTE_CALL = /^(?:path|re_path|url|route|GET|POST|PUT|PATCH|DELETE)$/;

/** Whether a call with this first string may register an HTTP route. */
export function isRoute(pattern: string, callee: string, argumentCount: number): boolean {
  if (URL_PATTERN.test(pattern) || ROUTE_DECORATOR.test(callee)) return true;
  return (pattern === '' && VERB.test(callee)) || (argumentCount > 1 && ROUTE_CALL.test(callee));
}

import { type Expr, Op } from '../../syntax/uses/facts.js';
import type { SourceFile } from './source-file.js';

/** What an import's chain of members starts from. */
export function moduleOf(file: SourceFile, expr: Expr): Expr {
  return file.op(expr) === Op.Member ? moduleOf(file, file.b(expr)) : expr;
}

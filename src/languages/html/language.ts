/** A page has no outline. Its syntax tells whether it is a template of Angular's, or of Jinja's or Django's. */
import type { ScannedLanguage } from '../../syntax/language.js';
import { angular } from '../angular/language.js';
import { jinja } from '../jinja/language.js';

const STATEMENT = /\{%[-+]?\s*\w/;
const ANGULAR_ONLY =
  /\s(?:\[[\w.@()-]+\]|\([\w.@:-]+\)|\*[a-z]\w+)=["']|@(?:if|for|switch) ?\(|<(?:ng|app)-\w|<router-outlet/;
/** Go's templates, Handlebars, and any page with a script, which Angular would drop. */
const OTHER_KIND = /\{\{[-~]?\s*(?:[.#/>$]|(?:end|define|template|range)\b)|<script\b/;

export const html: ScannedLanguage = {
  id: 'html',
  extensions: ['.html', '.htm'],
  scan: () => [],
  dialect(text, path) {
    if (STATEMENT.test(text)) return jinja;
    if (OTHER_KIND.test(text)) return undefined;
    if (ANGULAR_ONLY.test(text)) return angular;
    if (!text.includes('{{')) return undefined;
    return /(?:^|\/)_?(?:templates?|jinja2?)\//.test(path) ? jinja : angular;
  },
};

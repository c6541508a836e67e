// Answers a question about a project in one go. Import it with `await import()`: it loads the ranker.
import type { Location } from '../../files/location.js';
import type { CallContext } from '../../platform/call-context.js';
import type { Query } from '../../search/query.js';
import type { Scope } from '../../search/scope.js';
import { search } from '../../search/search.js';
import { snapshotOf } from '../../snapshot/indexes.js';
import type { Answer } from './answer.js';
import { flowPlan } from './flow.js';
import { focusOf } from './focus.js';
import { Inquiry } from './inquiry.js';
import { likeliestPlan } from './likeliest.js';
import { listedPlan } from './listed.js';
import { lookUp } from './lookup.js';
import { lookUpMessage } from './messages.js';
import { occurrencesOf } from './occurrences.js';
import { answerOf, type Plan } from './plan.js';
import { queryOf, readQuestion } from './question.js';
import { handlersIn, lookUpRoute } from './routes.js';

/** An answer at any size. At a scale of 1 it is as long as its question deserves. */
export type Draft = (scale: number) => Answer;

/** A lookup or a flow, if the question is one and the code bears it out. */
async function exactPlan(inquiry: Inquiry): Promise<Plan | undefined> {
  const { subject, ends, listed } = inquiry.question;
  const attempts = [
    subject && lookUpRoute,
    !listed && lookUpMessage,
    subject && lookUp,
    ends && flowPlan,
    listed && listedPlan,
  ];
  for (const attempt of attempts) {
    const plan = attempt && (await attempt(inquiry));
    if (plan) return plan;
  }
  return undefined;
}

/** One plain word is not surely the name of whatever is so called. */
const asTopic = (query: Query): Query => ({
  ...query,
  isName: false,
  names: query.names.map((name) => ({ ...name, spelling: /^\p{Lu}/u.test(name.name) ? 'capitalised' : 'plain' })),
});

export async function explore(text: string, location: Location, context: CallContext): Promise<Draft> {
  const snapshot = await snapshotOf(location, context);
  const under = location.relativePath;
  const asked = readQuestion(text);
  const isBrief = asked.query.title === text && !asked.subject && !asked.listed;
  const { languages, folder, strip } = focusOf(isBrief ? text : '', snapshot.files(), under);
  // The focus narrows the scope, so the query need prefer no language.
  const focused = (part: string): Query => ({ ...queryOf(strip(part)), languages: [] });
  const scope: Scope = {
    under,
    filePattern: folder && `${folder}/`,
    languages: languages.length > 0 ? languages.flat() : undefined,
  };
  const query = isBrief ? focused(text) : asked.subject?.isLiteral === false ? asTopic(asked.query) : asked.query;
  const inquiry = new Inquiry(asked, await search(snapshot, query, { limit: 1, scope }, context), location, context);

  let plan = await exactPlan(inquiry);
  if (!plan) {
    const facets =
      languages.length > 1
        ? languages.map((ids) => inquiry.search(query, { ...scope, languages: ids }))
        : asked.parts.map((part) => inquiry.search(focused(part), scope));
    const whole = languages.length < 2 && facets.length > 0 ? [inquiry.found] : [];
    plan = { ...likeliestPlan(inquiry, [...whole, ...(await Promise.all(facets))]), unjoined: asked.ends };
    if (isBrief && plan.evidence !== 'none') plan.entries.unshift(...(await handlersIn(text, inquiry)));
    // Its words may all be there, and yet not the text.
    if (asked.subject?.text.includes(' ') && occurrencesOf(asked.subject.text, inquiry).lines.length === 0)
      plan.undefinedNames = [asked.subject.text];
  }
  const focus = [...languages.map(([id]) => id!), ...(folder ? [folder] : [])];
  return (scale) => answerOf({ ...plan, focus }, inquiry, scale);
}
